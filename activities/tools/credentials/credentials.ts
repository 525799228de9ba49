// A source's credentials. They are fetched inside the activity and live only in the worker's memory.
import type { Auth } from '../../../protocol/config/credentials.js';
import { lazy } from '../../../support/lazy.js';
import { type Scrub, scrubberOf, secretsInHeaders } from './scrub.js';
import { basicHeader, type Token, tokensOf } from './tokens.js';

/** What one request carries. Header names are in lower case. */
export interface Credentials {
  headers: Record<string, string>;
  query: Record<string, string>;
  token?: Token;
}

export interface CredentialSource {
  /** All but a token. */
  fixed: Credentials;
  /** `refused` is what the API has just answered 401 to. */
  get(request: { userId?: string; refused?: Credentials }): Promise<Credentials>;
  /** Whether `get` can do better after a 401. */
  refreshes: boolean;
  /** Whether every request already has this header, query parameter or cookie. */
  supplies(place: string, name: string): boolean;
  /** Adds secrets that a source holds elsewhere, as in its URLs. Call it while loading. */
  alsoHide(secrets: string[]): void;
  /** Removes all secrets but the tokens, each of which has a `scrub` of its own. */
  scrub: Scrub;
}

interface Configured {
  headers?: Record<string, string>;
  auth?: Auth;
  mcp?: { url: string } | { command: string };
}

export function credentialsOf(config: Configured): CredentialSource {
  const { auth = {} } = config;
  const fixed = fixedCredentials(config.headers ?? {}, auth);
  const tokens = tokensOf(auth, config.mcp && 'url' in config.mcp ? config.mcp.url : undefined);
  const cookies = (fixed.headers.cookie ?? '').split(';').map((cookie) => cookie.split('=')[0]?.trim());
  const secrets = [
    ...secretsInHeaders(fixed.headers),
    ...secretsInHeaders(typeof auth.userToken === 'object' ? auth.userToken.headers : {}),
    auth.apiKey?.value ?? '',
    ...(auth.oauth ? [auth.oauth.clientSecret] : []),
  ];
  const scrubber = lazy(() => scrubberOf(secrets));

  return {
    fixed,
    async get({ refused, ...request }) {
      const token = await tokens?.({ ...request, refused: refused?.token });
      return token ? { ...fixed, headers: { ...fixed.headers, authorization: `Bearer ${token.value}` }, token } : fixed;
    },
    refreshes: tokens !== undefined,
    supplies(place, name) {
      if (place === 'cookie') return cookies.includes(name);
      if (place === 'query') return Object.hasOwn(fixed.query, name);
      const header = place === 'header' ? name.toLowerCase() : '';
      return Object.hasOwn(fixed.headers, header) || (header === 'authorization' && tokens !== undefined);
    },
    alsoHide: (more) => void secrets.push(...more),
    scrub: (text) => scrubber()(text),
  };
}

function fixedCredentials(given: Record<string, string>, { basic, apiKey }: Auth): Credentials {
  const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]));
  if (basic) headers.authorization = basicHeader(basic.username, basic.password);
  if (apiKey?.in === 'header') headers[apiKey.name.toLowerCase()] = apiKey.value;
  if (apiKey?.in === 'cookie')
    headers.cookie = [headers.cookie ?? [], `${apiKey.name}=${apiKey.value}`].flat().join('; ');
  return { headers, query: apiKey?.in === 'query' ? { [apiKey.name]: apiKey.value } : {} };
}
