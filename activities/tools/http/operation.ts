// Makes a route callable. Each value is escaped for its place, so that none can reach another part of the request.

import { lazy } from '../../../support/lazy.js';
import { fitsPlace } from '../../language/schema/scalar.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { Failure } from '../failure.js';
import type { Attempt, Operation, Send } from '../operation.js';
import { withUploads } from '../uploads.js';
import { answerOf } from './answer.js';
import { encodeBody, wholeQueryOf } from './body.js';
import type { HttpRequest } from './exchange.js';
import { type Layout, layoutOf } from './layout.js';
import { type Field, PLACEHOLDER, type Route } from './route.js';
import { exchange, type SendOptions } from './send.js';
import { pairsOf, segmentOf } from './styles.js';

export const USUAL_HEADERS = { accept: 'application/json, */*;q=0.8', 'user-agent': 'errand' };

export const isReadMethod = (method: string) => method === 'GET' || method === 'HEAD';

export function httpOperation(
  route: Route,
  source: CredentialSource,
): Pick<Operation, 'target' | 'parameters' | 'prepare' | 'follow'> {
  const layout = lazy(() => layoutOf(route.url, route.inputs(), source));
  return {
    target: `${route.method} ${route.url}`,
    parameters: () => layout().schema,
    async prepare(attempt) {
      const request = await requestOf(route, layout(), attempt).catch((error: unknown) => {
        throw error instanceof URIError ? new Failure('invalid', 'A value is not well-formed Unicode text.') : error;
      });
      return sender(request, { effect: attempt.effect, promisesJson: route.promisesJson });
    },
    follow(location) {
      const { origin } = new URL(route.url);
      const url = URL.parse(location);
      if (url?.origin !== origin || !/^https?:$/.test(url.protocol)) {
        throw new Failure('refused', `The job's Location is not on ${origin}, so it was not read.`);
      }
      // A job's status is read by expressions, so a sign-in page must not pass for one.
      return sender(
        { method: 'GET', url, headers: USUAL_HEADERS },
        { effect: 'read', staysHome: true, promisesJson: () => true },
      );
    },
  };
}

type Sending = Pick<SendOptions, 'effect' | 'staysHome'> & Pick<Route, 'promisesJson'>;

const sender =
  (request: HttpRequest, sending: Sending): Send =>
  (credentials, signal) =>
    exchange(request, { ...sending, credentials, signal }, (response, url) => answerOf(response, { ...sending, url }));

async function requestOf(
  { method, url }: Route,
  layout: Layout,
  { args, context, effect }: Attempt,
): Promise<HttpRequest> {
  const { fields, payload } = layout.sort(args);
  const at = (place: Field['place']) => fields.filter(([field]) => field.place === place);
  const pairsAt = (place: Field['place']) => at(place).flatMap(([field, value]) => pairsFor(field, value));

  const headers: Record<string, string> = { ...USUAL_HEADERS };
  for (const [field, value] of at('header')) headers[field.name.toLowerCase()] = textOf(field, value, escapeHeader);
  const cookies = pairsAt('cookie');
  if (cookies.length > 0) headers.cookie = cookies.join('; ');
  if (effect === 'write') headers['idempotency-key'] = context.callId;

  const segments = new Map(at('path').map(([field, value]) => [field.name, textOf(field, value, encodeURIComponent)]));
  const filled = new URL(url.replace(PLACEHOLDER, (_, name: string) => segments.get(name) ?? ''));
  const request = { method, url: withQuery(filled, pairsAt('query')), headers };

  const { body } = layout;
  const wantsEmpty = body && !body.optional && !isReadMethod(method) && layout.isObjectBody;
  if (!body || (payload === undefined && !wantsEmpty)) return request;
  const { contentType, content } = await encodeBody(body, await withUploads(body.schema, payload ?? {}, context));
  return { ...request, headers: { ...headers, 'content-type': contentType }, body: content };
}

function pairsFor(field: Field, value: unknown): string[] {
  const pairs = field.whole ? wholeQueryOf(field.whole, value) : pairsOf(field, value);
  // An empty filter is no filter: a DELETE would go out for everything.
  if (field.whole && field.required && pairs.length === 0)
    throw new Failure('invalid', `${field.name} cannot be empty.`);
  return pairs;
}

function textOf(field: Field, value: unknown, encode: (text: string) => string): string {
  const text = segmentOf(field, value, encode);
  if (!fitsPlace({ place: field.place }, text))
    throw new Failure('invalid', `${field.name} cannot be sent in a ${field.place}.`);
  return text;
}

/** A header can carry only Latin-1. */
const escapeHeader = (text: string) => (/[^\0-\xff]/.test(text) ? encodeURIComponent(text) : text);

/** A given value replaces one that the URL already has under that name. */
function withQuery(url: URL, pairs: string[]): URL {
  const keyOf = (pair: string) => pair.split('=')[0];
  const given = new Set(pairs.map(keyOf));
  const fixed = url.search.slice(1).split('&');
  url.search = [...fixed.filter((pair) => pair && !given.has(keyOf(pair))), ...pairs].join('&');
  return url;
}
