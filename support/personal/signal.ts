// Marks a signal: in the gateway before Temporal has it, and in a worker for the senders that have no configuration.
import { isUtf8 } from 'node:buffer';
import type { Conversation } from '../../protocol/conversation.js';
import { childOf, objectOf, textOf } from '../json.js';
import { sniffMediaType } from '../media-type.js';
import type { Marker } from './marker.js';
import type { Vault } from './vault.js';

/** The fields, of any signal, that hold what someone wrote. The others are ids, addresses and options. */
const WORDS = ['history', 'instructions', 'text', 'reason', 'note', 'tool', 'result', 'error', 'outputSchema'];

/** Whether a payload has a field in which a private value could stand, `context` aside. */
export const holdsWords = (payload: object) =>
  [...WORDS, 'args'].some((field) => childOf(payload, field) !== undefined);

interface Signal<Payload> {
  conversationId: string;
  conversation?: Conversation;
  payload: Payload;
  /** Looks a call up in the journal. */
  callOf(callId: string): Promise<{ conversationId: string; args: object } | undefined>;
  /** Whether the marks in it are Errand's own. */
  isMarked?: boolean;
}

/** The payload need not be valid. */
export async function concealSignal<Payload extends object>(vault: Vault, signal: Signal<Payload>): Promise<Payload> {
  const { conversationId, conversation, isMarked = false } = signal;
  // History only seeds. Marked each time that a caller resends it, it would bring erased values back.
  const payload = { ...objectOf(signal.payload) };
  if (conversation?.turn) delete payload.history;

  const concealFields = async (fields: string[], { lasting = false, trusted = '' } = {}) => {
    const given = fields.filter((field) => payload[field] !== undefined);
    if (given.length === 0) return;
    const work = (marker: Marker) => given.map((field) => [field, marker.json(payload[field])]);
    const trusts = (mark: string) => isMarked || trusted.includes(mark);
    Object.assign(
      payload,
      Object.fromEntries(await vault.conceal(conversationId, work, { trusts, lasting, mayBegin: true })),
    );
  };
  await concealFields(['context'], { lasting: true });
  await concealFields(WORDS);
  // Whoever edits a call was shown its marks, and may send them back: also in a repeat, when the call no longer waits.
  const edited = payload.args ? await signal.callOf(textOf(payload.callId)) : undefined;
  await concealFields(['args'], {
    trusted: edited?.conversationId === conversationId ? JSON.stringify(edited.args) : '',
  });
  return payload as Payload;
}

/** A file's name and, if it is text, its content. Gives the very same bytes if they hold nothing private. */
export function markFile<File extends { name: string; bytes?: Uint8Array }>(marker: Marker, file: File): File {
  const { bytes } = file;
  // A mark can be longer than its value, and a name may be at its limit.
  const name = marker.text(file.name).slice(0, 255);
  return { ...file, name, ...(bytes && !sniffMediaType(bytes) && { bytes: markText(marker, bytes) }) };
}

/** A text stays in its encoding, since a binary parameter sends the file on. */
function markText(marker: Marker, bytes: Uint8Array): Uint8Array {
  const file = Buffer.from(bytes);
  const isBigEndian = file.toString('hex', 0, 2) === 'feff' && file.length % 2 === 0;
  if (isBigEndian) file.swap16();
  const isWide = file.toString('hex', 0, 2) === 'fffe';
  if (!isWide && file.includes(0)) return bytes;
  // Older encodings, such as Windows-1251, write digits and addresses in ASCII. Latin-1
  // keeps every other byte as it is.
  const encoding = isWide ? 'utf16le' : isUtf8(file) ? 'utf8' : 'latin1';
  const whole = file.toString(encoding);
  const text = whole.replace(/^\ufeff/, '');
  // Latin-1 has no place for what JSON's escapes may stand for, so such a file is not parsed.
  const marked = encoding === 'latin1' ? marker.text(text) : marker.body(text);
  if (marked === text) return bytes;
  const written = Buffer.from(whole.slice(0, whole.length - text.length) + marked, encoding);
  return isBigEndian ? written.swap16() : written;
}
