import { MAX_TEXT_BYTES } from '../../protocol/names.js';
import type { Message } from '../../protocol/signals.js';

type History = NonNullable<Message['history']>;

const MAX_ITEMS = 100;
const MAX_BYTES = 256 * 1024;

/** The latest talk that fits in a signal. These callers resend all of it, and a long chat must not lock them out. */
export function recentHistory(history: History): History | undefined {
  const kept: History = [];
  let bytes = 0;
  for (const line of history
    .filter(({ text }) => text)
    .slice(-MAX_ITEMS)
    .reverse()) {
    const size = Buffer.byteLength(JSON.stringify(line.text));
    bytes += size;
    if (size > MAX_TEXT_BYTES || bytes > MAX_BYTES) break;
    kept.unshift(line);
  }
  return kept.length > 0 ? kept : undefined;
}
