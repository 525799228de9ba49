// This tab's messages that have no reply yet. They outlive a reload, but only the user sends one again.
import type { Draft } from './composer.js';
import { tabStorage } from './storage.js';

export interface Outgoing {
  /** Its `id` makes it safe to send again, and `seen` keeps a late "yes" from approving what the user never saw. */
  body: Draft & { id: string; timeZone: string; seen: string };
  files?: string[];
  /** Set once the gateway has it. */
  accepted?: true;
}

/** Files would overflow the tab's storage, so a reload loses them. Their message must not go again without them. */
export const isWhole = ({ body, files }: Outgoing) => !files || body.attachments !== undefined;

export function openOutbox(conversationId: string) {
  const stored = tabStorage<[string, Outgoing][]>(`outbox:${conversationId}`);
  const messages = new Map(stored.get());
  const save = () =>
    stored.set([...messages].map(([id, each]) => [id, { ...each, body: { ...each.body, attachments: undefined } }]));
  return {
    get: (id: string) => messages.get(id),
    all: () => [...messages.values()],
    keep(outgoing: Outgoing) {
      messages.set(outgoing.body.id, outgoing);
      save();
    },
    drop: (id: string) => messages.delete(id) && save(),
  };
}
