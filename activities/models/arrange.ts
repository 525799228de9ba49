// A request's texts as messages, in the one order that every chat template takes.
import type { Entry } from '../../protocol/transcript.js';
import type { AttachmentPart } from './attachment-parts.js';
import type { ModelRequest } from './exchange.js';

export type Message =
  | Extract<Entry, { role: 'assistant' }>
  | { role: 'system'; text: string }
  | { role: 'user'; text: string; parts: AttachmentPart[] }
  | { role: 'tool'; id: string; text: string };

/** The `<` of anything that a model could take for Errand's mark, invisible characters and all. */
const MARK = new RegExp(`[<＜﹤](?=[\\s/／\\\\\\p{Cf}]*${[...'errand'].join('\\p{Cf}*')}(?![\\w@.-]))`, 'giu');

/** Text from outside, unable to open or close a note. */
export const withoutMarks = (text: string) => text.replace(MARK, '&lt;');

const marked = (notes: string[]) => (notes.length > 0 ? `<errand>${withoutMarks(notes.join('\n'))}</errand>` : '');
const hasNotes = ({ text }: Message) => text.endsWith('</errand>');
const joined = (...texts: string[]) => texts.filter(Boolean).join('\n\n');
const noteAlone = (note: string): Message => ({ role: 'user', text: marked([note]), parts: [] });

/** One system message, then the user and the assistant in turn, with results between a call and what follows it. */
export function arrange({ system, entries, files, revisions = [] }: ModelRequest): Message[] {
  const messages: Message[] = [{ role: 'system', text: system }];
  for (const entry of entries) append(messages, messageOf(entry, files));
  for (const { draft, note } of revisions) {
    append(messages, { role: 'assistant', text: withoutMarks(draft) });
    const last = messages.at(-1);
    if (last?.role === 'tool' || last?.role === 'user') last.text = joined(last.text, marked([note]));
    else append(messages, noteAlone(note));
  }
  return messages;
}

function messageOf(entry: Entry, files: ModelRequest['files']): Message {
  const said = withoutMarks(entry.text);
  if (entry.role === 'assistant') {
    const calls = entry.calls?.map((call) => ({ ...call, arguments: withoutMarks(call.arguments) }));
    return { ...entry, text: said, calls };
  }
  const notes = Object.values(entry.notes ?? {});
  if (entry.role === 'tool') return { role: 'tool', id: entry.id, text: joined(said, marked(notes)) };
  const { attachments = [] } = entry;
  // An image does not show its name, which is what a tool's file parameter takes.
  if (attachments.length > 0) notes.unshift(`Attached: ${JSON.stringify(attachments.map(({ name }) => name))}`);
  const parts = attachments.flatMap(({ id }) => files?.get(id) ?? []).map(partWithoutMarks);
  return { role: 'user', text: joined(said, marked(notes)), parts };
}

function partWithoutMarks(part: AttachmentPart): AttachmentPart {
  if (part.type === 'text') return { ...part, text: withoutMarks(part.text) };
  return part.type === 'pdf' ? { ...part, name: withoutMarks(part.name) } : part;
}

/** Two texts in a row could each hold half of a mark. */
const merged = (first: Message, second: Message) => withoutMarks(joined(first.text, second.text));

/** Notices, buttons, steering and handovers all break the alternation, and Mistral's templates refuse that. */
function append(messages: Message[], next: Message): void {
  const last = messages.at(-1);
  if (next.role === 'assistant' && !next.text && !next.calls?.length) return;
  // A message with notes was the end of an earlier request. Joining another to it would change what is cached.
  if (last?.role === 'user' && next.role === 'user' && ![last, next].some(hasNotes)) {
    messages.splice(-1, 1, { ...next, text: merged(last, next), parts: [...last.parts, ...next.parts] });
  } else if (last?.role === 'assistant' && next.role === 'assistant') {
    messages.splice(-1, 1, { ...next, text: merged(last, next) });
  } else {
    if (last?.role === 'system' && next.role === 'assistant') messages.push(noteAlone('The assistant speaks first.'));
    if ((last?.role === 'tool' || last?.role === 'user') && next.role === 'user')
      messages.push({ role: 'assistant', text: '…' });
    messages.push(next);
  }
}

export const dataUrlOf = (part: Exclude<AttachmentPart, { type: 'text' }>) =>
  `data:${part.type === 'pdf' ? 'application/pdf' : part.mediaType};base64,${part.base64}`;
