// One conversation over the gateway's public HTTP API. URLs are relative, so a proxy may serve it under any path.
import { createParser } from 'eventsource-parser';
import type { ConversationEvent } from '../../protocol/events.js';
import type { Reply, State } from '../../protocol/reply.js';
import { apiKey, askForKey } from './api-key.js';

const RECONNECT_MS = { first: 250, longest: 5000 };

export interface Line {
  role: 'user' | 'assistant';
  text: string;
  messageId: string;
  author?: string;
}

/** The gateway answered, and said no. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

async function request(url: string, init: { method?: string; body?: string; headers?: object } = {}) {
  for (;;) {
    const key = apiKey();
    const headers = { ...init.headers, ...(key && { authorization: `Bearer ${key}` }) };
    const response = await fetch(url, { ...init, headers });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    if (response.status !== 401) {
      throw new Problem(response.status, problem.detail ?? problem.title ?? `The gateway answered ${response.status}.`);
    }
    if (key === apiKey()) await askForKey();
  }
}

/** `undefined` for a conversation that has not begun. */
async function read<Body>(url: string): Promise<Body | undefined> {
  try {
    return await (await request(url)).json();
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return undefined;
    throw error;
  }
}

export const readSettings = () => read<{ workflowsUrl?: string }>('page/settings.json');

export function conversationApi(conversationId: string) {
  const base = `v1/conversations/${encodeURIComponent(conversationId)}`;
  return {
    state: () => read<State>(base),

    async transcript(): Promise<Line[]> {
      const lines: Line[] = [];
      for (let query = ''; ; ) {
        const page = await read<{ messages: Line[]; next?: string }>(`${base}/messages${query}`);
        lines.push(...(page?.messages ?? []));
        if (!page?.next) return lines;
        query = `?after=${encodeURIComponent(page.next)}`;
      }
    },

    async post(route: 'messages' | 'decisions' | 'cancel', body: object): Promise<Reply> {
      const headers = { 'content-type': 'application/json' };
      return (await request(`${base}/${route}`, { method: 'POST', headers, body: JSON.stringify(body) })).json();
    },

    listen: (listener: Listener) => listen(`${base}/events`, listener),
  };
}

interface Listener {
  onEvent(event: ConversationEvent): void;
  onConnection(up: boolean): void;
}

/** Reads every event from the first on, for as long as the page is open. `EventSource` could not send the key. */
async function listen(url: string, { onEvent, onConnection }: Listener): Promise<never> {
  let lastId = '0';
  let pause = RECONNECT_MS.first;
  for (;;) {
    const parser = createParser({
      onEvent({ id, event, data }) {
        lastId = id ?? lastId;
        onEvent({ type: event, data: JSON.parse(data) } as ConversationEvent);
      },
    });
    const write = (chunk: string) => {
      // The stream opens with its place, which goes back after a `forget`. The parser skips a frame with no data.
      lastId = /^id: (\d+)\n\n/.exec(chunk)?.[1] ?? lastId;
      parser.feed(chunk);
    };
    try {
      const { body } = await request(url, { headers: { 'last-event-id': lastId } });
      onConnection(true);
      pause = RECONNECT_MS.first;
      await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
    } catch {
      onConnection(false);
    }
    await new Promise((resume) => setTimeout(resume, pause));
    pause = Math.min(pause * 2, RECONNECT_MS.longest);
  }
}
