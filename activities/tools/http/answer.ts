// What an HTTP response says about its call: the status, the headers that matter, and the body.
import { STATUS_CODES } from 'node:http';
import type { Tool } from '../../../protocol/tool.js';
import { retryAfterMsOf } from '../../../support/retry-after.js';
import { Failure, httpFailure } from '../failure.js';
import type { Answer } from '../operation.js';
import { type HttpResponse, headerOf } from './exchange.js';
import { type Content, readContent } from './response.js';

/** Where the rest of a list is, and how much there is: `X-Total-Count`, `X-WP-TotalPages` and their like. */
const TOLD_HEADER =
  /^(location|link|content-range|(?!.*(rate|quota|time))(.*-)?total(-?(count|pages|items|results|records|entries))?)$/;

interface Asked {
  /** The URL that answered. */
  url: URL;
  effect: Tool['effect'];
  /** Whether the API's description promises JSON, and no page, with this status. */
  promisesJson?(status: number): boolean;
}

/** Throws a `Failure` for anything but a success. */
export async function answerOf(response: HttpResponse, { url, effect, promisesJson }: Asked): Promise<Answer> {
  const { statusCode: httpStatus } = response;
  // A 303 to a write says that it was carried out, and where its result is.
  const isOk = httpStatus < 300 || (httpStatus === 303 && effect === 'write');
  // The status tells what became of a write, or why a read failed, even if the body is then cut off or too large.
  const {
    text: body,
    isPage,
    isSignIn,
  } = await readContent(response).catch((error: unknown): Promise<never> | Content =>
    isOk && effect === 'read' ? Promise.reject(error) : { text: '' },
  );
  const retryAfter = headerOf(response, 'retry-after');
  if (!isOk) throw httpFailure(httpStatus, body, retryAfter);
  if (httpStatus < 300 && (isSignIn || (isPage && promisesJson?.(httpStatus)))) {
    const detail = `A web page, such as a proxy's sign-in page, came in place of the API's answer: ${body}`;
    throw new Failure('unavailable', detail, { httpStatus, mayHaveActed: true });
  }
  const location = headerOf(response, 'location');
  return {
    ok: true,
    body,
    httpStatus,
    note: noteOf(response),
    location: location ? URL.parse(location, url.href)?.href : undefined,
    retryAfterMs: retryAfterMsOf(retryAfter),
    ...freshnessOf(response),
  };
}

function noteOf(response: HttpResponse): string {
  const { statusCode, headers } = response;
  const status = statusCode === 200 ? [] : [`HTTP ${statusCode} ${STATUS_CODES[statusCode] ?? ''}`.trim()];
  // `Link` can be long, so it comes last, where a cut costs least.
  const names = Object.keys(headers)
    .filter((name) => TOLD_HEADER.test(name))
    .sort((a, b) => Number(a === 'link') - Number(b === 'link'));
  const capitalised = (name: string) => name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  return [...status, ...names.map((name) => `${capitalised(name)}: ${headerOf(response, name)}`)].join('\n');
}

/** RFC 9111 for a private cache that never revalidates. A lifetime that cannot be read counts as over. */
function freshnessOf(response: HttpResponse): Pick<Answer, 'freshFor'> {
  const header = (name: string) => headerOf(response, name).toLowerCase();
  const control = header('cache-control');
  if (/\bno-store\b/.test(control)) return { freshFor: 0 };
  // With a list of header names, `no-cache` is about those alone.
  if (/\bno-cache\b(?!=)/.test(control || header('pragma'))) return { freshFor: 0 };

  const maxAge = /\bmax-age\s*=\s*"?(\d*)/.exec(control)?.[1];
  const expires = header('expires');
  if (maxAge === undefined && !expires) return {};
  const untilExpiry = /gmt/.test(expires) ? Date.parse(expires) - (Date.parse(header('date')) || Date.now()) : 0;
  const lifetime = maxAge === undefined ? untilExpiry || 0 : Number(maxAge) * 1000;
  return { freshFor: Math.max(0, lifetime - Math.max(0, Number(header('age')) || 0) * 1000) };
}
