import type { Entry } from '../../protocol/transcript.js';
import type { AttachmentPart } from './attachment-parts.js';
import type { ModelRequest } from './exchange.js';

export type Message =
  | Exclude<Entry, { role: 'user' }>
  | { role: 'user'; text: string; parts: AttachmentPart[] }
  | { role: 'system'; text: string };

/**
 * Puts a request's texts in order. Changing text goes late, so that providers can cache what comes before it, unless
 * the server takes only `oneSystem` message.
 */
export function arrange(request: ModelRequest, oneSystem: boolean): Message[] {
  const { system, fresh, entries, files, revisions = [] } = request;
  const messages = entries.flatMap((entry): Message | [] => {
    if (entry.role === 'assistant' && !entry.text && !entry.calls?.length) return [];
    if (entry.role !== 'user') return entry;
    return {
      role: 'user',
      text: entry.text,
      parts: entry.attachments?.flatMap(({ id }) => files?.get(id) ?? []) ?? [],
    };
  });
  if (fresh && !oneSystem) {
    const lastUser = messages.findLastIndex(({ role }) => role === 'user');
    messages.splice(Math.max(lastUser, 0), 0, { role: 'system', text: fresh });
  }
  for (const { draft, note } of revisions) {
    if (draft) messages.push({ role: 'assistant', text: draft });
    messages.push(oneSystem ? { role: 'user', text: note, parts: [] } : { role: 'system', text: note });
  }
  return [{ role: 'system', text: fresh && oneSystem ? `${system}\n\n${fresh}` : system }, ...messages];
}

export const dataUrlOf = (part: Exclude<AttachmentPart, { type: 'text' }>) =>
  `data:${part.type === 'pdf' ? 'application/pdf' : part.mediaType};base64,${part.base64}`;
