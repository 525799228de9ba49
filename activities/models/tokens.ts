// Token counts without a tokenizer, which would be slow and right for one vendor only.
import type { Endpoint } from '../../protocol/config/model.js';
import type { Entry } from '../../protocol/transcript.js';
import type { AttachmentPart } from './attachment-parts.js';
import type { ModelRequest } from './exchange.js';

/** Errs high for prose. Counting bytes covers other scripts: a Cyrillic letter has two, a Chinese character three. */
export const BYTES_PER_TOKEN = 3;
const MESSAGE_TOKENS = 8;
const IMAGE_TOKENS = 1500;
const PDF_CHARACTERS_PER_TOKEN = 50;
/** Size says little about a large PDF, which is mostly pictures. */
const MAX_PDF_TOKENS = 30_000;

export const tokensOf = (text = '') => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
export const jsonTokens = (value: unknown) => tokensOf(JSON.stringify(value));
export const sumOf = <Item>(items: readonly Item[], size: (item: Item) => number) =>
  items.reduce((sum, item) => sum + size(item), 0);

function partTokens(part: AttachmentPart): number {
  if (part.type === 'text') return tokensOf(part.text);
  if (part.type === 'image') return IMAGE_TOKENS;
  return Math.min(IMAGE_TOKENS + Math.ceil(part.base64.length / PDF_CHARACTERS_PER_TOKEN), MAX_PDF_TOKENS);
}

export function entryTokens(entry: Entry, files?: ModelRequest['files']): number {
  const notes = entry.role === 'assistant' ? [] : Object.values(entry.notes ?? {});
  const own = MESSAGE_TOKENS + sumOf([entry.text, ...notes], (text) => tokensOf(text));
  switch (entry.role) {
    case 'user':
      return own + sumOf(entry.attachments ?? [], ({ id }) => sumOf(files?.get(id) ?? [], partTokens));
    case 'assistant':
      return own + jsonTokens(entry.calls) + jsonTokens(entry.extras);
    case 'tool':
      return own;
  }
}

export function requestTokens(request: ModelRequest): number {
  const { system, entries, files, tools, revisions, outputSchema } = request;
  const frame = tokensOf(system) + jsonTokens([tools, revisions, outputSchema]);
  return frame + sumOf(entries, (entry) => entryTokens(entry, files));
}

/** Tokens that a request may take, leaving the rest of the window to the response. */
export const roomOf = ({ contextWindow, maxOutputTokens }: Endpoint) =>
  contextWindow - Math.floor(Math.min(maxOutputTokens ?? Math.min(8192, contextWindow / 4), contextWindow / 2));

/** No window is under 4,096 tokens unless so configured: an overflow below that was the fault of one request. */
export const plausibleRoom = (endpoint: Endpoint, room: number) => Math.max(room, Math.min(roomOf(endpoint), 3072));
