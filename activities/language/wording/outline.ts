// JSON for people to read.
import { own } from '../../../support/json.js';
import { captionOf } from './labels.js';
import { literal } from './literal.js';
import type { Voice } from './voice.js';

const isFilled = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

interface Options {
  /** The names of identifiers, by their values. */
  names?: Record<string, string>;
  indent?: string;
}

/** A value that needs no lines of its own. Only arguments hold a `null`, which asks the API to remove something. */
function leafOf(value: unknown, voice: Voice, { names }: Options): string {
  if (typeof value === 'boolean') return voice.word(value ? 'yes' : 'no');
  if (value === null) return voice.say('removed');
  const name = own(names, String(value));
  return (
    (typeof value === 'string' ? literal(voice.choice(value)) : JSON.stringify(value)) +
    (name ? ` (${literal(name)})` : '')
  );
}

/** A nested Markdown list, a line for each value. It is lazy, so that a reader who stops early pays for no more. */
export function* outlineOf(value: unknown, voice: Voice, options: Options = {}): Generator<string> {
  const { indent = '' } = options;
  if (!isFilled(value)) return yield leafOf(value, voice, options);
  const entries: Iterable<[string | number, unknown]> = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, item] of entries) {
    const lead = indent + (typeof key === 'number' ? `${key + 1}.` : `- ${captionOf(key, voice)}:`);
    if (!isFilled(item)) {
      yield `${lead} ${leafOf(item, voice, options)}`;
    } else if (typeof key === 'string') {
      yield lead;
      yield* outlineOf(item, voice, { ...options, indent: `${indent}  ` });
    } else {
      // An item's first line shares the line of its number: Markdown lets no empty item follow a line of text.
      let start: string | undefined = `${lead} `;
      for (const line of outlineOf(item, voice, { ...options, indent: ' '.repeat(start.length) })) {
        yield start ? start + line.trimStart() : line;
        start = undefined;
      }
    }
  }
}
