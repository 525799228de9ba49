// JSON for people to read.
import { captionOf } from './labels.js';
import { literal } from './literal.js';
import type { Voice } from './voice.js';

const isFilled = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

/** A value that needs no lines of its own. */
function leafOf(value: unknown, voice: Voice): string {
  if (typeof value === 'boolean') return voice.word(value ? 'yes' : 'no');
  return typeof value === 'string' ? literal(value) : JSON.stringify(value);
}

/** A nested Markdown list, a line for each value. It is lazy, so that a reader who stops early pays for no more. */
export function* outlineOf(value: unknown, voice: Voice, indent = ''): Generator<string> {
  if (!isFilled(value)) return yield leafOf(value, voice);
  const entries: Iterable<[string | number, unknown]> = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, item] of entries) {
    const lead = indent + (typeof key === 'number' ? `${key + 1}.` : `- ${captionOf(key, voice)}:`);
    if (!isFilled(item)) {
      yield `${lead} ${leafOf(item, voice)}`;
    } else if (typeof key === 'string') {
      yield lead;
      yield* outlineOf(item, voice, `${indent}  `);
    } else {
      // An item's first line shares the line of its number: Markdown lets no empty item follow a line of text.
      let start: string | undefined = `${lead} `;
      for (const line of outlineOf(item, voice, ' '.repeat(start.length))) {
        yield start ? start + line.trimStart() : line;
        start = undefined;
      }
    }
  }
}
