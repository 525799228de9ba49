import { fileURLToPath } from 'node:url';
import { messageOf, UsageError } from '../../../support/errors.js';
import type { Credentials } from '../credentials/credentials.js';
import { withDeadline } from '../deadline.js';
import { USUAL_HEADERS } from './operation.js';
import { readBody } from './response.js';
import { exchange } from './send.js';

const TIMEOUT_MS = 30_000;

/** A place as messages name it: with no query, which may hold a key. */
export const labelOf = (url: URL) => (url.protocol === 'file:' ? fileURLToPath(url) : url.origin + url.pathname);

/** The text at a URL that the configuration names. A redirect to another origin gets no credentials. */
export function download(url: URL, credentials: Credentials): Promise<string> {
  const request = { method: 'GET', url, headers: USUAL_HEADERS };
  return withDeadline({ timeout: TIMEOUT_MS }, (signal) =>
    exchange(request, { effect: 'read', credentials, signal }, async (response) => {
      if (response.statusCode >= 300) throw new Error(`HTTP ${response.statusCode}`);
      return readBody(response);
    }),
  ).catch((cause: unknown) => {
    throw new UsageError(`Cannot fetch ${labelOf(url)}: ${messageOf(cause)}`, { cause });
  });
}
