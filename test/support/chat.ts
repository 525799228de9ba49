import { randomUUID } from 'node:crypto';
import type { Client, MessageInput } from '../../client/client.js';
import type { Reply } from '../../protocol/reply.js';
import type { Decision } from '../../protocol/signals.js';

type Fields = Partial<MessageInput>;

/** One conversation. `always` goes with each of its messages. */
export function chatWith(client: Client, always: Fields = {}, id: string = randomUUID()) {
  /** Decides the first call that a reply left pending. */
  const decide = (decision: Decision['decision']) => (reply: Reply, more?: Partial<Decision>) =>
    client.decide(id, { callId: reply.pending[0]?.callId ?? 'nothing-was-pending', decision, ...more });
  return {
    id,
    say: (text: string, more?: Fields) => client.send(id, { text, ...always, ...more }),
    approve: decide('approve'),
    deny: decide('deny'),
    state: () => client.state(id),
    transcript: async () => (await client.transcript(id)).messages,
  };
}

/** GETs a path of the gateway, or POSTs `body` to it as JSON. */
export const requester =
  (url: string) =>
  (path: string, body?: unknown, headers: Record<string, string> = {}) =>
    body === undefined
      ? fetch(url + path, { headers })
      : fetch(url + path, {
          method: 'POST',
          headers: { 'content-type': 'application/json', ...headers },
          body: JSON.stringify(body),
        });
