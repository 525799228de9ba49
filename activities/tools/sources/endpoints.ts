// Endpoint files: a JSON array of URLs with flat parameters, as Bürokratt writes them.
import { resolve } from 'node:path';
import { z } from 'zod';
import { httpUrl } from '../../../protocol/config/credentials.js';
import type { SourceOf } from '../../../protocol/config/tools.js';
import type { Schema } from '../../../protocol/tool.js';
import { UsageError } from '../../../support/errors.js';
import { childOf, isObject, listOf, own, textOf } from '../../../support/json.js';
import { spelledAs } from '../../../support/nearest.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { secretsNamed } from '../credentials/scrub.js';
import { httpOperation, isReadMethod } from '../http/operation.js';
import { type Field, type Inputs, placeholdersIn } from '../http/route.js';
import type { Operation, Source } from '../operation.js';
import { readDocumentFile } from './document.js';
import { parseDocument } from './parse-document.js';
import { asFlag, describeSlip, respell, type Slip } from './spelling.js';

const ORIGIN = /^\w+:\/\/[^/?#]*/;

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
/** What other formats call an endpoint's keys. */
const SYNONYMS: Record<string, string[]> = {
  method: ['httpMethod', 'requestMethod', 'methods', 'verb', 'httpVerb'],
  params: ['parameters', 'arguments', 'args', 'queryParams'],
  required: ['isRequired', 'mandatory', 'optional'],
  type: ['dataType'],
  cacheable: ['cache'],
  cache_ttl_seconds: ['cacheTtl', 'ttl'],
};

const SCHEMAS: Record<string, Schema> = {
  integer: { type: 'integer' },
  number: { type: 'number' },
  float: { type: 'number' },
  boolean: { type: 'boolean' },
  date: { type: 'string', format: 'date' },
  datetime: { type: 'string', format: 'date-time', utc: true },
  object: { type: 'object' },
};

const name = z.string().trim().min(1);
const flag = z.preprocess(asFlag, z.boolean('must be true or false').nullish());
const paramSchema = z.object({
  name,
  type: z.string().trim().toLowerCase().nullish(),
  required: flag,
  description: z.string().nullish(),
});
const endpointSchema = z.object({
  name,
  description: z.string(),
  url: httpUrl.refine((url) => !ORIGIN.exec(url)?.[0].includes('{'), 'cannot have a parameter in its host'),
  method: z.string().trim().toUpperCase().pipe(z.enum(METHODS)).nullish(),
  params: z
    .array(paramSchema)
    .refine((params) => new Set(params.map((param) => param.name)).size === params.length, 'has a name twice')
    .nullish(),
  cacheable: flag,
  cache_ttl_seconds: z.preprocess(
    (given) => (/^\d+$/.test(textOf(given)) ? Number(given) : given),
    z.int().nonnegative().nullish(),
  ),
});
type Endpoint = z.output<typeof endpointSchema>;

export async function loadEndpoints(
  { endpoints: path, baseUrl }: SourceOf<'endpoints'>,
  dir: string,
  credentials: CredentialSource,
): Promise<Source> {
  const file = resolve(dir, path);
  const endpoints = parseEndpoints(file, await parseDocument(file, await readDocumentFile(file)));
  credentials.alsoHide(endpoints.flatMap(({ url }) => secretsNamed(new URL(url).searchParams)));

  const operations = endpoints.map((endpoint): Operation => {
    const { cacheable, cache_ttl_seconds: seconds } = endpoint;
    const method = endpoint.method ?? 'GET';
    const url = baseUrl ? endpoint.url.replace(ORIGIN, () => baseUrl.replace(/\/+$/, '')) : endpoint.url;
    return {
      name: endpoint.name,
      description: endpoint.description,
      readOnly: isReadMethod(method) || cacheable === true,
      cacheTtl: cacheable === false ? 0 : typeof seconds === 'number' ? seconds * 1000 : undefined,
      ...httpOperation({ method, url, inputs: () => inputsOf(endpoint, method) }, credentials),
    };
  });
  return { operations };
}

function parseEndpoints(file: string, content: unknown): Endpoint[] {
  if (!Array.isArray(content)) throw new UsageError(`${file} is not an endpoint file, which is one JSON array.`);
  return content.map((entry, index) => {
    const slips = slipsIn(entry, endpointSchema);
    const paramSlips = listOf(childOf(entry, 'params')).flatMap((param, at) =>
      slipsIn(param, paramSchema).map((slip) => `params.${at}: ${slip}`),
    );
    const { data, error } = endpointSchema.safeParse(entry);
    const issues = error?.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')) ?? [];
    const faults = [...slips, ...paramSlips, ...issues];
    if (data && faults.length === 0) return data;
    const label = textOf(childOf(entry, 'name')) || `number ${index + 1}`;
    throw new UsageError(`${file}, endpoint ${label}: ${faults.join('; ')}`);
  });
}

/** Bürokratt's exports have keys of their own, so an unknown key is a fault only if it seems to stand for a known one. */
function slipsIn(entry: unknown, { shape }: z.ZodObject): string[] {
  if (!isObject(entry)) return [];
  const known = Object.keys(shape);
  const slips = respell(entry, known);
  const others = Object.keys(entry).filter((key) => !known.includes(key) && !slips.some((slip) => slip.key === key));
  const standsFor = (key: string, meant: string) =>
    spelledAs(key, SYNONYMS[meant] ?? []) || (meant === 'method' && spelledAs(textOf(entry[key]), METHODS.slice(1)));
  const renamed = known
    .filter((meant) => !Object.hasOwn(entry, meant))
    .flatMap((meant) => others.filter((key) => standsFor(key, meant)).map((key): Slip => ({ key, meant })));
  return [...slips, ...renamed].map(describeSlip);
}

function inputsOf({ url, params }: Endpoint, method: string): Inputs {
  const inPath = placeholdersIn(url);
  const fields = (params ?? []).map(({ name, type, required, description }): Field => {
    const schema = { ...(own(SCHEMAS, type ?? '') ?? { type: 'string' }), description: description ?? undefined };
    const place = inPath.includes(name) ? 'path' : 'query';
    return {
      name,
      place,
      schema,
      required: required ?? false,
      style: type === 'object' ? 'json' : 'form',
      explode: true,
    };
  });
  if (method === 'GET' || method === 'DELETE') return { fields };

  const inBody = fields.filter(({ place }) => place !== 'path');
  const schema = {
    type: 'object',
    properties: Object.fromEntries(inBody.map((field) => [field.name, field.schema])),
    required: inBody.filter((field) => field.required).map((field) => field.name),
  };
  return { fields: fields.filter(({ place }) => place === 'path'), body: { mediaType: 'application/json', schema } };
}
