// One conversation over the gateway's public HTTP API, under a session that is renewed when it expires.
import type { Reply, State } from '../../../protocol/reply.js';
import type { Line } from '../thread/turn.js';

/** What `POST /v1/sessions` gives. A `userId` is needed only beside a key, which names no user. */
export interface Session {
  token: string;
  conversationId: string;
  userId?: string;
}

/** `undefined` if nobody is signed in. */
export type SessionSource = () => Promise<Session | undefined>;

/** The gateway answered, and said no. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly type?: string,
    /** In seconds. */
    readonly retryAfter?: number,
  ) {
    super(detail);
  }
}

export async function problemIn(response: Response): Promise<Problem> {
  const { detail, type } = await response.json().catch(() => ({}));
  const retryAfter = Number(response.headers.get('retry-after')) || undefined;
  return new Problem(response.status, detail ?? `The gateway answered ${response.status}.`, type, retryAfter);
}

interface ApiOptions {
  gateway: URL;
  session: Session;
  renew: SessionSource;
  /** The user has signed out, or the site has given them another conversation. */
  onLost(): void;
}

type Init = Omit<RequestInit, 'headers'> & { headers?: Record<string, string> };

export type Api = ReturnType<typeof conversationApi>;

export function conversationApi({ gateway, session, renew, onLost }: ApiOptions) {
  const { conversationId, userId } = session;
  const base = new URL(`v1/conversations/${encodeURIComponent(conversationId)}`, gateway);
  let { token } = session;
  let renewing: Promise<void> | undefined;

  async function renewToken() {
    const next = await renew();
    if (next?.conversationId === conversationId) token = next.token;
    else onLost();
  }

  async function request(path: string, init: Init = {}): Promise<Response> {
    const attempt = () =>
      fetch(base + path, { ...init, headers: { ...init.headers, authorization: `Bearer ${token}` } });
    const used = token;
    let response = await attempt();
    if (response.status === 401) {
      // Requests that are refused together share one renewal.
      if (token === used) renewing ??= renewToken().finally(() => (renewing = undefined));
      await renewing;
      if (token !== used) response = await attempt();
    }
    if (response.ok) return response;
    throw await problemIn(response);
  }

  /** `undefined` for a conversation that has not begun. */
  async function read<Body>(path: string): Promise<Body | undefined> {
    try {
      return await (await request(path)).json();
    } catch (error) {
      if (error instanceof Problem && error.status === 404) return undefined;
      throw error;
    }
  }

  async function post(route: string, body: object, { headers, signal }: Init = {}) {
    const init = { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, signal };
    return (await request(`/${route}`, { ...init, body: JSON.stringify({ ...body, userId }) })).json();
  }

  return {
    conversationId,
    state: () => read<State>(''),

    async transcript(): Promise<Line[] | undefined> {
      const lines: Line[] = [];
      for (let query = '?limit=1000'; ; ) {
        const page = await read<{ messages: Line[]; next?: string }>(`/messages${query}`);
        if (!page) return undefined;
        lines.push(...page.messages);
        if (!page.next) return lines;
        query = `?limit=1000&after=${encodeURIComponent(page.next)}`;
      }
    },

    /** Does not wait for the reply, which would take one of the browser's six connections for each message. */
    post: (message: object): Promise<unknown> => post('messages', message, { headers: { prefer: 'respond-async' } }),

    ask: (route: 'messages' | 'decisions' | 'results' | 'cancel', body: object, signal?: AbortSignal): Promise<Reply> =>
      post(route, body, { signal }),

    events: (after: string, signal: AbortSignal) => request('/events', { headers: { 'last-event-id': after }, signal }),
  };
}
