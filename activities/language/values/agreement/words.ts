// Texts and patterns in the form that the grammars of agreement are written for.
import { LRUCache } from 'lru-cache';
import { any, GRAMMARS, type Grammar } from '../../phrases/agreement/index.js';
import { fold } from '../vocabulary.js';

/** Estonian is often typed without its dots and tildes. */
const undotted = (text: string) => text.replace(/[õö]/g, 'o').replaceAll('ä', 'a').replaceAll('ü', 'u');

/** Two letters swapped or one doubled, and in a long word one left out. */
const slipsOf = (word: string) =>
  [...word].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const slips = [before + after.slice(0, 1) + letter + after.slice(1), before + letter + letter + after];
    return word.length >= 7 && after ? [...slips, before + after] : slips;
  });
const MEANT = new Map(
  GRAMMARS.flatMap(({ mistyped }) => mistyped).flatMap((word) => slipsOf(word).map((slip) => [slip, word])),
);

/** Words and single marks. Every pause is a comma, but a text that trails off keeps its `…`. */
export const wordsOf = (text: string): string[] =>
  undotted(fold(text))
    .replace(/['`´‘]|\p{Emoji_Modifier}|\uFE0F|\p{Cf}/gu, '')
    .replace(/\.{2,}\s*$/, '…')
    .replace(/:-?\)|(?<=\p{L})-(?=\p{L})|\*/gu, ' ')
    .replace(/[.!;:\n—¡¿。，！]|…(?!\s*$)|(?<=\s)-(?=\s)/g, ',')
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}%_-]*|\S/gu)
    ?.map((word) => MEANT.get(word) ?? word) ?? [];

/** Compiling a grammar takes far longer than reading a message with it. */
const compiled = new LRUCache<string, RegExp>({ max: 1000 });

/** `source` must match whole words, in a text in which a space follows each word. */
export function patternOf(source: string, flags = ''): RegExp {
  const key = `${flags}/${source}`;
  const pattern = compiled.get(key) ?? new RegExp(`(?<![^ ])(?:${undotted(source)})(?= )`, `u${flags}`);
  compiled.set(key, pattern);
  return pattern;
}

/** Whether a text holds, in any language, one of the words that `pick` lists. */
export function finderOf(pick: (grammar: Grammar) => string | string[]): (text: string) => boolean {
  const pattern = patternOf(any(...GRAMMARS.flatMap(pick)));
  return (text) => pattern.test(`${text.trimEnd()} `);
}

export const objects = finderOf(({ objections }) => objections);
