// The places in a sentence that could be a parameter's value. Which of them is, `fill.ts` decides.

import { marksOf } from '../../../protocol/private.js';
import { stemOf } from '../../language/search/terms.js';
import {
  type FoundValue,
  findValues,
  hourOf,
  namedChoices,
  readValue,
  type Speaker,
} from '../../language/values/index.js';
import { fold } from '../../language/values/vocabulary.js';
import { currentCode, findCountries, takesCountryCode } from './countries.js';
import { BOUND, FILLER, ROLES } from './cues.js';
import { stretchesOf } from './known-words.js';
import type { Slot } from './slots.js';

const IDENTIFIER = /\b(id|nr|no|number|code|ref|reference|sku|key)$/i;
const QUOTED = /(?<=["“„«])[^"“”„«»]+(?=["”“»])/g;
const PROPER_NAME = /(?<!\p{L})\p{Lu}[\p{L}-]+(?: \p{Lu}[\p{L}-]+)*(?![\p{L}…-])/gu;
const WITH_DIGIT = /(?<![\w:/.-])(?=[\w-]*\d)\w+(?:-\w+)*(?![\w…-]|[:/.]\d)/g;

/** A number that ends its clause, and so counts nothing. After "before" or "after" it is an hour. */
const LAST_NUMBER = /(?<= )(?:1?\d|2[0-3])(?=$|[,.!?](?!\d))/g;
/** In answer to a question about the time, a number is an hour if the rest only says that it will do: "9 is fine". */
const LONE_NUMBER = new RegExp(
  `^\\d\\d?(?:\\.\\d\\d)?(?=(?:,? (?:is|would be|for (?:me|us)|then|please|palun|пожалуйста|${FILLER.source}))+[.!]?$)`,
  'giu',
);
const DAY_BEGINS = 7;

const ESTONIAN_ENDING = /^[aeiu]?(?:[dt]e?)?(?:s[st]?e?|l[et]?|ks?|ga)?$/;

const isCode = (example: string) => /^[A-Z\d][A-Z\d_-]+$/.test(example);

/** `123ABC` stands for digits and then capitals. Capitals alone must be as many, or any acronym would fit. */
function shapeOf(code: string): string {
  if (!/\d/.test(code)) return `[A-Z]{${code.length}}`;
  return code.replace(/\d+|[A-Z]+/g, (run) => (/\d/.test(run) ? '\\d+' : '[A-Z]+'));
}

const matchesOf = (text: string, pattern: RegExp): FoundValue[] =>
  stretchesOf(text, pattern).map(({ words: value, start, end }) => ({ value, start, end }));

/** Whether a string parameter takes a code, so that ordinary words are no value for it. */
export const takesCode = (slot: Slot) =>
  takesCountryCode(slot) || (slot.examples.length > 0 && slot.examples.every(isCode));

export const takesEmail = ({ words }: Slot) => /\be ?mail( address)?$/.test(words);
export const isIdentifier = ({ words }: Slot) => IDENTIFIER.test(words);

/** A string with no format of its own is known by its examples, its name, or the quotes around it. */
function findStrings(text: string, slot: Slot, speaker: Speaker): FoundValue[] {
  const find = (schema: object) => findValues(text, { type: 'string', ...schema }, speaker);
  if (takesEmail(slot)) return find({ format: 'email' });
  if (takesCountryCode(slot)) {
    return find({ pattern: '[A-Z]{2}' }).map((code) => ({ ...code, value: currentCode(String(code.value)) }));
  }
  if (takesCode(slot)) return find({ pattern: slot.examples.map(shapeOf).join('|') });
  if (isIdentifier(slot)) {
    return matchesOf(text, WITH_DIGIT).filter(({ value }) => !readValue(String(value), { format: 'date' }, speaker));
  }
  const cue = slot.role && ROLES[slot.role].before;
  return [
    ...matchesOf(text, QUOTED),
    ...(slot.examples.length > 0 ? find({ enum: slot.examples }) : []),
    ...(cue ? matchesOf(text, PROPER_NAME).filter(({ start }) => cue.test(text.slice(0, start))) : []),
  ];
}

/** A span of time that starts on a day starts with it, and one that ends on a day ends with it. */
export function edgeOfDay(day: unknown, { kind, role, schema }: Slot, speaker: Speaker): unknown {
  if (kind === 'date') return day;
  return readValue(`${day}T${role === 'start' ? '00:00:00' : '23:59:59'}`, schema, speaker)?.value;
}

/** The configuration's names for choices, in any inflection: "мойку" for "мойка". */
function findNamedChoices(text: string, { schema }: Slot, speaker: Speaker): FoundValue[] {
  const names = namedChoices(schema, speaker);
  const words = names.length > 0 ? [...text.matchAll(/\p{L}+/gu)] : [];
  const folded = words.map(([word]) => fold(word));
  return names.flatMap(([name, value]) => {
    const wanted = name.split(' ');
    return words.flatMap(({ index: start }, n) => {
      const last = words[n + wanted.length - 1];
      const fits = last && wanted.every((base, at) => isInflectionOf(base, folded[n + at] as string));
      return fits ? [{ value, start, end: last.index + last[0].length }] : [];
    });
  });
}

/** Estonian has no stemmer here, and adds its endings to the word. */
const isInflectionOf = (base: string, word: string) =>
  stemOf(word) === stemOf(base) ||
  (base.length > 3 && word.startsWith(base) && ESTONIAN_ENDING.test(word.slice(base.length)));

/** "Before 13:00" is a part of the day, and 13:00 is not in it. */
function asBound(text: string, { value, hint, start, end }: FoundValue): FoundValue | undefined {
  const cue = BOUND.exec(text.slice(0, start));
  const said = hourOf(hint ? (hint.readings?.[0] ?? '') : String(value));
  if (!cue || Number.isNaN(said)) return undefined;
  // A part of the day only narrows what is offered, so "after 2" may be taken for the daytime.
  const hour = said < DAY_BEGINS && !/^0|a\.?m/i.test(text.slice(start, end)) ? said + 12 : said;
  return { hint: { said: text.slice(cue.index, end), hours: cue[1] ? [hour, 24] : [0, hour] }, start: cue.index, end };
}

function findTyped(text: string, slot: Slot, speaker: Speaker): FoundValue[] {
  const found = findValues(text, slot.schema, speaker, { all: !slot.isList });
  if (slot.kind === 'time' && !slot.role && !slot.isList) {
    const hours = matchesOf(text, LAST_NUMBER).map((hour) => ({
      ...hour,
      value: `${String(hour.value).padStart(2, '0')}:00`,
    }));
    const lone = (slot.isAsked ? matchesOf(text, LONE_NUMBER) : []).flatMap(({ value, start, end }) =>
      findValues(String(value), slot.schema, speaker, { all: true }).map((time) => ({ ...time, start, end })),
    );
    const times = [...found, ...lone].map((time) => asBound(text, time) ?? time);
    return [...times, ...hours.flatMap((hour) => asBound(text, hour) ?? [])];
  }
  return slot.kind === 'choice' ? [...found, ...findNamedChoices(text, slot, speaker)] : found;
}

export function candidatesFor(text: string, slot: Slot, speaker: Speaker): FoundValue[] {
  const found = slot.kind === 'text' ? findStrings(text, slot, speaker) : findTyped(text, slot, speaker);
  if (slot.schema.marks) return [...matchesOf(text, marksOf(slot.schema.marks)), ...found];
  if (takesCountryCode(slot)) return [...found, ...findCountries(text)];
  if (slot.kind !== 'date-time' || !slot.role) return found;
  // Next to an hour that could not be read, the whole day is not what was meant.
  const days = /\d:\d|\d ?[ap]m\b|\b(at|kell) \d/i.test(text) ? [] : findValues(text, { format: 'date' }, speaker);
  return [...found, ...days.map((day) => ({ ...day, value: edgeOfDay(day.value, slot, speaker) }))];
}
