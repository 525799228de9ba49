// The parameters and the body of one operation, in either OpenAPI's words or Swagger's.

import type { Schema } from '../../../protocol/tool.js';
import { type JsonObject, listOf, objectOf, own, textOf } from '../../../support/json.js';
import { isBinaryType } from '../../../support/media-type.js';
import type { Resolver } from '../../language/schema/resolve.js';
import { branchesOf, objectSchemaOf } from '../../language/schema/shape.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { type Body, type Field, FORM, type Inputs, isJsonType, MULTIPART } from '../http/route.js';

const PLACES = ['path', 'query', 'header', 'cookie'] as const;
const COLLECTION_STYLES: Record<string, string> = {
  ssv: 'spaceDelimited',
  tsv: 'tabDelimited',
  pipes: 'pipeDelimited',
};

interface Described {
  document: JsonObject;
  item: JsonObject;
  operation: JsonObject;
  resolver: Resolver;
  credentials: CredentialSource;
}

export function inputsOf(described: Described): Inputs {
  const { document, resolver } = described;
  const isSwagger = document.swagger !== undefined;
  const parameters = parametersOf(described);
  const fields = parameters.flatMap((parameter): Field | [] => {
    if (parameter.in === 'querystring') return wholeQueryOf(parameter, resolver);
    const place = PLACES.find((each) => each === parameter.in);
    if (!place) return [];
    const usual = place === 'path' || place === 'header' ? 'simple' : 'form';
    return {
      name: String(parameter.name),
      place,
      required: parameter.required === true,
      schema: schemaOf(parameter, resolver),
      ...(isSwagger ? swaggerStyleOf(parameter) : styleOf(parameter, usual)),
    };
  });
  return { fields, body: isSwagger ? swaggerBodyOf(parameters, described) : bodyOf(described) };
}

/** The operation's own parameters replace those of its path that have the same name and place. */
function parametersOf({ item, operation, resolver, credentials }: Described): JsonObject[] {
  const all = [...listOf(item.parameters), ...listOf(operation.parameters)].map((node) => resolver.follow(node));
  const keyOf = ({ name, in: place }: JsonObject) =>
    `${place} ${place === 'header' ? String(name).toLowerCase() : name}`;
  // Some APIs, Slack's among them, list the bearer token once more, as a parameter.
  const isToken = ({ name, description }: JsonObject) =>
    /^(access_)?token$/.test(String(name)) && /^authentication token/i.test(textOf(description));
  const hasToken = credentials.supplies('header', 'authorization');
  return [...new Map(all.map((parameter) => [keyOf(parameter), parameter])).values()].filter(
    (parameter) => parameter.name !== undefined && !(hasToken && isToken(parameter)),
  );
}

/** In Swagger, a parameter is its own schema. */
function schemaOf(parameter: JsonObject, { resolve, follow }: Resolver): Schema {
  const [media] = Object.values(objectOf(parameter.content));
  return resolve(parameter, parameter.schema, follow(media).schema);
}

/** From OpenAPI 3.2 on, one parameter can stand for the whole query. */
function wholeQueryOf(parameter: JsonObject, resolver: Resolver): Field {
  const [[mediaType, media] = [FORM, {}]] = Object.entries(objectOf(parameter.content));
  return {
    name: String(parameter.name),
    place: 'query',
    required: parameter.required === true,
    schema: schemaOf(parameter, resolver),
    style: 'form',
    explode: mediaType.startsWith(FORM),
    whole: { mediaType, styles: stylesOf(resolver.follow(media)) },
  };
}

function stylesOf({ encoding }: JsonObject): Body['styles'] {
  const styles = Object.entries(objectOf(encoding))
    .map(([name, each]) => [name, objectOf(each)] as const)
    .filter(([, { style, explode }]) => style !== undefined || explode !== undefined)
    .map(([name, each]) => [name, styleOf(each, 'form')]);
  return Object.fromEntries(styles);
}

function styleOf({ style: given, explode, content }: JsonObject, usual: string) {
  const style = Object.keys(objectOf(content)).some(isJsonType) ? 'json' : textOf(given) || usual;
  return { style, explode: typeof explode === 'boolean' ? explode : style === 'form' || style === 'cookie' };
}

const swaggerStyleOf = ({ collectionFormat }: JsonObject) => ({
  style: own(COLLECTION_STYLES, textOf(collectionFormat)) ?? 'form',
  explode: collectionFormat === 'multi',
});

/** The media type to send a body as. */
function preferred(mediaTypes: string[], schemaFor: (mediaType: string) => Schema): string | undefined {
  // Kubernetes and others give each kind of patch the same object schema, though a JSON Patch is a list.
  const isMisdescribed = (type: string) => isJsonPatch(type) && objectSchemaOf(schemaFor(type)) !== undefined;
  return (
    mediaTypes.find((type) => /^application\/json\s*(;|$)/.test(type)) ??
    mediaTypes.find((type) => isJsonType(type) && !isMisdescribed(type)) ??
    mediaTypes.find(isJsonType) ??
    mediaTypes.find((type) => type.startsWith(FORM)) ??
    mediaTypes.find((type) => type.startsWith(MULTIPART)) ??
    mediaTypes[0]
  );
}

const isJsonPatch = (mediaType: string) => /^application\/json-patch\+json/i.test(mediaType);

/** RFC 6902. */
const JSON_PATCH: Schema = {
  type: 'array',
  description: 'A JSON Patch: the changes, in order.',
  items: {
    type: 'object',
    properties: {
      op: { type: 'string', enum: ['add', 'remove', 'replace', 'move', 'copy', 'test'] },
      path: { type: 'string', description: 'A JSON Pointer, such as /address/city.' },
      from: { type: 'string' },
      value: {},
    },
    required: ['op', 'path'],
  },
};

/** Errand writes JSON and forms. A body of any other type is given whole, as a file or as text. */
function writable(mediaType: string, schema: Schema): Schema {
  // An object that lists its properties is kept: ASP.NET labels plain JSON bodies with this type too.
  if (isJsonPatch(mediaType) && !branchesOf(schema).some(({ items, properties }) => items ?? properties))
    return JSON_PATCH;
  const isForm = mediaType.startsWith(FORM) || mediaType.startsWith(MULTIPART);
  if (isJsonType(mediaType) || (isForm && objectSchemaOf(schema))) return schema;
  const description = `The request body, as ${mediaType}. ${schema.description ?? ''}`.trim();
  const isFile = schema.file || (isBinaryType(mediaType) && !/^(byte|base64)$/.test(schema.format ?? ''));
  return { type: 'string', description, markup: true, ...(isFile && { format: 'binary', file: true }) };
}

function bodyOf({ operation, resolver }: Described): Body | undefined {
  const { content, required } = resolver.follow(operation.requestBody);
  const mediaTypes = Object.keys(objectOf(content));
  const mediaOf = (type: string) => resolver.follow(objectOf(content)[type]);
  const mediaType = preferred(mediaTypes, (type) => resolver.resolve(mediaOf(type).schema));
  if (!mediaType) return undefined;
  const media = mediaOf(mediaType);
  const schema = writable(mediaType, resolver.resolve(media.schema));
  // Many documents forget `required: true`, so only an outright `false` excuses a body's required properties.
  const optional = required === false || (required !== true && !schema.type && !schema.anyOf);
  return {
    mediaType,
    schema,
    optional,
    offersMultipart: mediaTypes.includes(MULTIPART),
    styles: stylesOf(media),
  };
}

function swaggerBodyOf(parameters: JsonObject[], { document, operation, resolver }: Described): Body | undefined {
  const consumes = listOf(operation.consumes ?? document.consumes).map(String);
  const whole = parameters.find((parameter) => parameter.in === 'body');
  if (whole) {
    const schema = resolver.resolve(whole.schema);
    const mediaType = preferred(consumes, () => schema) ?? 'application/json';
    return { mediaType, schema: writable(mediaType, schema), optional: whole.required === false };
  }
  const form = parameters.filter((parameter) => parameter.in === 'formData');
  if (form.length === 0) return undefined;
  const isMultipart =
    form.some(({ type }) => type === 'file') || (consumes.includes(MULTIPART) && !consumes.includes(FORM));
  return {
    mediaType: isMultipart ? MULTIPART : FORM,
    offersMultipart: consumes.includes(MULTIPART),
    schema: {
      type: 'object',
      properties: Object.fromEntries(form.map((field) => [field.name, schemaOf(field, resolver)])),
      required: form.filter(({ required }) => required === true).map(({ name }) => String(name)),
    },
    styles: Object.fromEntries(form.map((field) => [field.name, swaggerStyleOf(field)])),
  };
}

/** Whether the response that the operation documents for a 2xx is JSON, and cannot be a page. */
export function promisesJson({ document, operation, resolver }: Described, status: number): boolean {
  const responses = objectOf(operation.responses);
  const successes = Object.keys(responses).filter((key) => /^2(\d\d|xx)$/i.test(key));
  const exact = successes.filter((key) => key === String(status));
  // A proxy answers 200 where the API itself would say 201, so for a status that is not documented all others speak.
  const keys = [exact, successes].find((each) => each.length > 0) ?? ['default'];
  const mediaTypes = keys.flatMap((key) => {
    const { content, schema } = resolver.follow(responses[key]);
    if (document.swagger === undefined) return Object.keys(objectOf(content));
    return schema ? listOf(operation.produces ?? document.produces ?? ['application/json']).map(String) : [];
  });
  return (
    mediaTypes.some((type) => /[/+]json\b/i.test(type)) && !mediaTypes.some((type) => /html|^text\/\*/i.test(type))
  );
}
