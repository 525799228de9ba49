// Finds the operations of an OpenAPI 3 or Swagger 2 document.

import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SourceOf } from '../../../protocol/config/tools.js';
import { UsageError } from '../../../support/errors.js';
import { childOf, isObject, type JsonObject, listOf, objectOf, own, textOf } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import type { Share } from '../../../support/share.js';
import { plainText } from '../../language/markup.js';
import { resolverFor } from '../../language/schema/resolve.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { secretsNamed } from '../credentials/scrub.js';
import { labelOf } from '../http/download.js';
import { httpOperation, isReadMethod } from '../http/operation.js';
import { PLACEHOLDER } from '../http/route.js';
import type { Operation, Source } from '../operation.js';
import { readDocument } from './document.js';
import { inputsOf, promisesJson } from './openapi-inputs.js';
import { METHODS, mendKeys, proofreaderFor } from './openapi-proofread.js';

export async function loadOpenApi(
  config: SourceOf<'openapi'>,
  { dir, credentials, share }: { dir: string; credentials: CredentialSource; share: Share },
): Promise<Source> {
  const location = /^https?:\/\//i.test(config.openapi)
    ? URL.parse(config.openapi)
    : pathToFileURL(resolve(dir, config.openapi));
  if (!location) throw new UsageError('A source has an `openapi` that is not a valid URL.');
  const label = labelOf(location);
  // The API's own origin may want its credentials for the description too. No other origin is shown them.
  const isOwnOrigin = config.baseUrl !== undefined && new URL(config.baseUrl).origin === location.origin;
  const shown = isOwnOrigin ? credentials.fixed : { headers: {}, query: {} };
  const document = objectOf(await share(['document', location.href, shown], () => readDocument(location, shown)));
  requireKnownVersion(label, mendKeys(document, 'document'));
  if (config.baseUrl) credentials.alsoHide(secretsNamed(new URL(config.baseUrl).searchParams));

  const resolver = resolverFor(document, { markup: true });
  const proofreader = proofreaderFor({ label, document, resolver });
  proofreader.checkKeys(document, 'document', 'the top level');
  const described = Object.entries(objectOf(document.paths)).flatMap(([path, reference]) => {
    if (path.startsWith('x-')) return [];
    const item = mendKeys({ ...resolver.follow(reference), ...objectOf(reference) }, 'path');
    delete item.$ref;
    const usual = Object.entries(item).filter(([key]) => METHODS.includes(key.toLowerCase()));
    const found = [
      ...usual.map(([key, node]) => [key.toUpperCase(), node] as const),
      ...Object.entries(objectOf(item.additionalOperations)),
    ].filter(([, node]) => isObject(node));
    // With no operation to report it later, a misspelt method would go unnoticed.
    if (found.length === 0) proofreader.checkKeys(item, 'path', path);
    if (found.length === 0 && objectOf(reference).$ref && !resolver.targetOf(objectOf(reference))) {
      log.warn({ document: label }, `${path} is left out: its $ref leads nowhere.`);
    }
    return found.map(([method, node]) => ({
      written: objectOf(node),
      path,
      item,
      method,
      operation: mendKeys(resolver.follow(node), 'operation'),
    }));
  });
  if (described.length === 0) throw new UsageError(`${label} has no operation under "paths".`);

  const operations = described.flatMap(({ path, item, method, written, operation }): Operation | [] => {
    const server = config.baseUrl ?? serverOf([operation, item, document], config.serverVariables);
    const base = URL.parse(server, location.href);
    if (!base || !/^https?:$/.test(base.protocol) || /[{}]/.test(server)) return [];
    const url = `${base.origin}${base.pathname.replace(/\/+$/, '')}/${path.replace(/^\//, '')}${base.search}`;
    const parts = { document, item, operation, resolver, credentials };
    const words = [operation.summary, operation.description].map((text) => plainText(textOf(text))).filter(Boolean);
    return {
      name: String(operation.operationId ?? '').trim() || `${method.toLowerCase()} ${path}`,
      description: [...new Set(words)].join('\n') || plainText(textOf(item.summary)) || `${method} ${path}`,
      tags: [operation.tags ?? []].flat().map(String),
      readOnly: isReadMethod(method) || method === 'QUERY',
      proofread() {
        proofreader.check(item, 'path', path);
        for (const node of [written, operation]) proofreader.check(node, 'operation', `${method} ${path}`);
      },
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

/** A later version may describe inputs that would go unnoticed, and so unsent. */
function requireKnownVersion(label: string, { openapi, swagger }: JsonObject): void {
  const version = String(openapi ?? swagger ?? '').trim();
  if (/^(2(\.|$)|3$|3\.[012](\D|$))/.test(version)) return;
  const why = version
    ? `has version ${version}. Errand reads Swagger 2 and OpenAPI 3.0 to 3.2`
    : 'is not an OpenAPI 3 or Swagger 2 document: it gives neither version';
  throw new UsageError(`${label} ${why}.`);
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
