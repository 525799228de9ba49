// Finds the operations of an OpenAPI 3 or Swagger 2 document. A flaw costs only the part that has it.

import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SourceOf } from '../../../protocol/config/tools.js';
import { UsageError } from '../../../support/errors.js';
import { childOf, isObject, type JsonObject, listOf, objectOf, own, textOf } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import { resolverFor } from '../../language/schema/resolve.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { secretsNamed } from '../credentials/scrub.js';
import { labelOf } from '../http/download.js';
import { httpOperation, isReadMethod } from '../http/operation.js';
import { PLACEHOLDER } from '../http/route.js';
import type { Operation, Source } from '../operation.js';
import { readDocument } from './document.js';
import { inputsOf, promisesJson } from './openapi-inputs.js';

const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options', 'trace'];

export async function loadOpenApi(
  config: SourceOf<'openapi'>,
  dir: string,
  credentials: CredentialSource,
): Promise<Source> {
  const location = /^https?:\/\//i.test(config.openapi)
    ? URL.parse(config.openapi)
    : pathToFileURL(resolve(dir, config.openapi));
  if (!location) throw new UsageError('A source has an `openapi` that is not a valid URL.');
  const label = labelOf(location);
  // The API's own origin may want its credentials for the description too. No other origin is shown them.
  const isOwnOrigin = config.baseUrl !== undefined && new URL(config.baseUrl).origin === location.origin;
  const document = objectOf(await readDocument(location, isOwnOrigin ? credentials.fixed : { headers: {}, query: {} }));
  if (!/^[23](\.|$)/.test(String(document.openapi ?? document.swagger))) {
    throw new UsageError(`${label} is not an OpenAPI 3 or Swagger 2 document: it gives neither version.`);
  }
  if (config.baseUrl) credentials.alsoHide(secretsNamed(new URL(config.baseUrl).searchParams));

  const resolver = resolverFor(document);
  const described = Object.entries(objectOf(document.paths)).flatMap(([path, reference]) => {
    const item = path.startsWith('x-') ? {} : resolver.follow(reference);
    const methods = Object.keys(item).filter((key) => METHODS.includes(key.toLowerCase()) && isObject(item[key]));
    return methods.map((method) => ({
      path,
      item,
      method: method.toUpperCase(),
      operation: resolver.follow(item[method]),
    }));
  });
  if (described.length === 0) throw new UsageError(`${label} has no operation under "paths".`);

  const operations = described.flatMap(({ path, item, method, operation }): Operation | [] => {
    const server = config.baseUrl ?? serverOf([operation, item, document], config.serverVariables);
    const base = URL.parse(server, location.href);
    if (!base || !/^https?:$/.test(base.protocol) || /[{}]/.test(server)) return [];
    const url = `${base.origin}${base.pathname.replace(/\/+$/, '')}/${path.replace(/^\//, '')}${base.search}`;
    const parts = { document, item, operation, resolver, credentials };
    const words = [textOf(operation.summary).trim(), textOf(operation.description).trim()].filter(Boolean);
    return {
      name: String(operation.operationId ?? '').trim() || `${method.toLowerCase()} ${path}`,
      description: [...new Set(words)].join('\n') || textOf(item.summary) || `${method} ${path}`,
      tags: listOf(operation.tags).map(String),
      readOnly: isReadMethod(method),
      ...httpOperation(
        { method, url, inputs: () => inputsOf(parts), promisesJson: (status) => promisesJson(parts, status) },
        credentials,
      ),
    };
  });
  if (operations.length === 0) {
    throw new UsageError(`${label} does not give the full URL of its API. Set baseUrl, or serverVariables, beside it.`);
  }
  const left = described.length - operations.length;
  if (left > 0) log.warn({ document: label, operations: left }, 'Operations with no server are left out. Set baseUrl.');
  return { operations };
}

/** The nearest server, perhaps relative to the document. A variable with no value keeps its braces. */
function serverOf(scopes: JsonObject[], values: Record<string, string> | undefined): string {
  const [server] = scopes.flatMap(({ servers }) => listOf(servers));
  if (isObject(server)) {
    return textOf(server.url).replace(PLACEHOLDER, (placeholder, name: string) =>
      String(own(values, name) ?? childOf(childOf(server.variables, name), 'default') ?? placeholder),
    );
  }
  const { host, basePath } = scopes.at(-1) ?? {};
  const schemes = listOf(scopes.find((scope) => scope.schemes)?.schemes);
  const scheme = schemes.includes('http') && !schemes.includes('https') ? 'http' : 'https';
  return (host ? `${scheme}://${host}` : '') + (textOf(basePath) || '/');
}
