// Strings that are values by their form: a choice, an address, a code.

import { z } from 'zod';
import type { Choice } from '../../../protocol/policy.js';
import type { Schema } from '../../../protocol/tool.js';
import { memoized } from '../../../support/lazy.js';
import { onlyReading, type Speaker } from './reading.js';
import { choicesOf, wholeMatchOf } from './schema-kind.js';
import { fold } from './vocabulary.js';

const FORMS = { email: z.email(), uuid: z.guid(), uri: z.url({ protocol: /^https?$/ }) };
/** A pattern that takes any of these takes ordinary talk, so fitting it proves nothing. */
const PROSE = ['Hello', 'HELLO', 'what'];

export const readForm = (text: string, form: keyof typeof FORMS) =>
  !/\s/.test(text) && FORMS[form].safeParse(text).success ? text : undefined;

const loosely = (text: string) => fold(text).replace(/(?<=\p{L})[\s_-]+(?=\p{L})/gu, ' ');

/** Kept, since a sentence is tried against a list of hundreds of choices hundreds of times. */
const spellingsOf = memoized((schema: Schema) => {
  const alike = new Map<string, Choice[]>();
  for (const choice of choicesOf(schema)) {
    const spelling = loosely(String(choice));
    alike.set(spelling, [...(alike.get(spelling) ?? []), choice]);
  }
  return alike;
});

/** The choice spelled so, or else the only one that differs just in case, `_` and `-`. */
export function readChoice(text: string, schema: Schema): Choice | undefined {
  const alike = spellingsOf(schema).get(loosely(text)) ?? [];
  return alike.find((choice) => String(choice) === text) ?? onlyReading(alike);
}

/** Kept, since each run of words in each example is tried against them. */
const namesOf = memoized((wording: NonNullable<Speaker['wording']>) =>
  Object.values(wording)
    .flatMap(({ values = {} }) => Object.entries(values))
    .flatMap(([value, called]) => called.map((name) => ({ name: loosely(name), value }))),
);

const namesIn = ({ wording }: Pick<Speaker, 'wording'>) => (wording ? namesOf(wording) : []);

/** What the configuration's `wording` calls each of the schema's choices, in any language. */
export function namedChoices(schema: Schema, speaker: Pick<Speaker, 'wording'>): [name: string, Choice][] {
  return namesIn(speaker).flatMap(({ name, value }): [string, Choice][] => {
    const choice = readChoice(value, schema);
    return choice === undefined ? [] : [[name, choice]];
  });
}

export function readNamedChoice(text: string, schema: Schema, speaker: Speaker): Choice | undefined {
  const said = loosely(text);
  return onlyReading(
    namesIn(speaker).map(({ name, value }) => (name === said ? readChoice(value, schema) : undefined)),
  );
}

/** A code such as `A-1001` or `EE` that the whole pattern fits, as typed or, if it has a digit, in capitals or with its hyphen. */
export function readCode(text: string, pattern: string): string | undefined {
  const isCodeLike = text.split(' ').every((word) => /\d/.test(word) || !/\p{Ll}/u.test(word));
  const whole = isCodeLike && wholeMatchOf(pattern);
  if (!whole) return undefined;
  // Only where the pattern spells the letters out. If any would do, "Galaxy S24" and "EUR 250" would be codes.
  const [, letters, digits] = /^(\p{Lu}+) ?(\d+)$/u.exec(text.toUpperCase()) ?? [];
  const hyphenated = letters && pattern.replace(/^\^/, '').startsWith(`${letters}-`) ? [`${letters}-${digits}`] : [];
  if (/\d/.test(text)) return [text, text.toUpperCase(), ...hyphenated].find((spelling) => whole.test(spelling));
  return whole.test(text) && /\p{Lu}/u.test(text) && !PROSE.some((word) => whole.test(word)) ? text : undefined;
}
