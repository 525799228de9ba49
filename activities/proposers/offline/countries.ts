// Countries by name, for parameters that take a two-letter ISO code. The names are the platform's own.
import { termsOf } from '../../language/search/terms.js';
import type { FoundValue } from '../../language/values/index.js';
import type { Slot } from './slots.js';

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const MAX_WORDS_IN_NAME = 4;
const ESTONIAN_CASE = /(?<=[aeiu])(?:sse|st|s|le|lt|l)$/;

let codes: Map<string, string> | undefined;

/** GB for UK. */
export const currentCode = (code: string) => new Intl.Locale(`und-${code}`).region;

function codesByName(): Map<string, string> {
  // A withdrawn code, such as DD, has the name of the country that took its place.
  const current = LETTERS.flatMap((a) => LETTERS.map((b) => a + b)).filter((code) => currentCode(code) === code);
  return new Map(
    ['en', 'et', 'ru'].flatMap((language) => {
      const names = new Intl.DisplayNames(language, { type: 'region', fallback: 'none' });
      return current.map((code) => [termsOf(names.of(code) ?? '').join(' '), code] as const).filter(([name]) => name);
    }),
  );
}

export function takesCountryCode({ words, schema, examples }: Slot): boolean {
  const said = `${schema.description} ${schema.pattern}`;
  const hasTwoLetters =
    schema.maxLength === 2 || /two|\b2\b|kahe|двух/i.test(said) || /^[A-Z]{2}$/.test(examples[0] ?? '');
  return /country|riik/i.test(words) && hasTwoLetters;
}

export function findCountries(text: string): FoundValue[] {
  codes ??= codesByName();
  const words = [...text.matchAll(/\p{L}+/gu)].filter(([word]) => termsOf(word).length > 0);
  return words.flatMap(({ index: start }, n) =>
    words.slice(n, n + MAX_WORDS_IN_NAME).flatMap(({ 0: last, index }) => {
      const end = index + last.length;
      const name = text.slice(start, end);
      const value = [name, name.replace(ESTONIAN_CASE, '')]
        .map((form) => codes?.get(termsOf(form).join(' ')))
        .find(Boolean);
      return value ? [{ value, start, end }] : [];
    }),
  );
}
