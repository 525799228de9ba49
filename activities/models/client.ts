import OpenAI from 'openai';
import type { Endpoint } from '../../protocol/config/model.js';
import { objectOf } from '../../support/json.js';
import { memoized } from '../../support/lazy.js';
import { leanFetch } from './lean-fetch.js';

type Server = Pick<Endpoint, 'baseUrl' | 'apiKey' | 'headers'>;

const OPENAI_URL = 'https://api.openai.com/v1';
const defaultUrl = () => process.env.OPENAI_BASE_URL?.trim() || OPENAI_URL;

export const urlOf = ({ baseUrl }: Server) => baseUrl ?? defaultUrl();
export const isOpenAi = (server: Server) => urlOf(server).startsWith(OPENAI_URL);

/** The SDK keeps only a body's `error`. Mistral and vLLM send the error bare, and Gemini sends a list of bodies. */
class Client extends OpenAI {
  protected override makeStatusError(status: number, body: object, message: string | undefined, headers: Headers) {
    const first: unknown = Array.isArray(body) ? body[0] : body;
    return super.makeStatusError(status, { error: objectOf(first).error ?? first }, message, headers);
  }
}

/** The endpoint's client. It never retries, since that is Temporal's job. */
export const clientFor = memoized(createClient);

function createClient(server: Server): OpenAI {
  const baseURL = urlOf(server);
  // The SDK would send whatever the OPENAI_ variables hold to any host.
  const isDefault = new URL(baseURL).origin === URL.parse(defaultUrl())?.origin;
  const apiKey = server.apiKey?.trim() || (isDefault ? process.env.OPENAI_API_KEY?.trim() : undefined);
  const withheld = isDefault ? [] : ['OpenAI-Organization', 'OpenAI-Project', ...customHeaderNames()];
  return new Client({
    baseURL,
    // The SDK insists on a key. The header below is what is sent.
    apiKey: 'unused',
    defaultHeaders: {
      ...Object.fromEntries(withheld.map((name) => [name, null])),
      Authorization: apiKey ? `Bearer ${apiKey}` : null,
      ...server.headers,
    },
    maxRetries: 0,
    logLevel: 'off',
    fetch: leanFetch,
  });
}

const customHeaderNames = () => process.env.OPENAI_CUSTOM_HEADERS?.match(/[\w-]+(?=\s*:)/g) ?? [];

/** Names the owner of extras. Signatures hold for one model, even where one server has many. */
export const providerOf = (endpoint: Endpoint) => `${endpoint.name}@${new URL(urlOf(endpoint)).host}`;
