import { marksOf } from '../../../protocol/private.js';
import type { Schema } from '../../../protocol/tool.js';
import { readAnswer } from './answers.js';
import { calendarWordsOf } from './calendar-words.js';
import { dayOf, settingOf } from './dates.js';
import { readNumber, readOrdinal } from './numbers.js';
import type { Speaker } from './reading.js';
import { choicesOf, kindOf, withoutNull } from './schema-kind.js';
import { readChoice, readCode, readForm, readNamedChoice } from './strings.js';
import { readDateTime, readTime } from './times.js';

/** No typed value is longer. It also bounds the work of every pattern here. */
const MAX_LENGTH = 256;
const TRUTH = new Map(Object.entries({ yes: true, true: true, no: false, false: false }));

/**
 * Reads a text that is wholly one value of the schema's kind. A text with two readings gives nothing. Ranges and
 * lengths are not checked, so that a value that breaks one can be explained.
 */
export function readValue(text: string, schema: Schema, speaker: Speaker): { value: unknown } | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const { type, items } = withoutNull(schema);
  if (type === 'array') {
    const item = items && readValue(text, items, speaker);
    return item && { value: [item.value] };
  }
  const typed = text.trim().replace(/\s+/g, ' ');
  const bare = typed.replace(/(,? (please|thanks|palun|aitäh|пожалуйста|спасибо))?(!+|(?<!\.)\.)?$/i, '');
  if (schema.marks && bare.match(marksOf(schema.marks))?.[0] === bare) return { value: bare };
  // A choice may itself end in a full stop.
  const value = readKind(bare, schema, speaker) ?? readChoice(typed, schema);
  return value === undefined ? undefined : { value };
}

function readKind(text: string, schema: Schema, speaker: Speaker): unknown {
  const kind = kindOf(schema);
  switch (kind) {
    case 'boolean':
      return TRUTH.get(readAnswer(text, speaker) ?? text.toLowerCase());
    case 'number':
      return readNumber(text, speaker) ?? readOrdinal(text);
    case 'integer': {
      const value = readNumber(text, speaker) ?? readOrdinal(text);
      return typeof value === 'string' || Number.isInteger(value) ? value : undefined;
    }
    case 'choice': {
      const numeric = choicesOf(schema).every((choice) => typeof choice === 'number');
      return (
        readChoice(text, schema) ??
        readNamedChoice(text, schema, speaker) ??
        (numeric ? readNumber(text, speaker) : undefined)
      );
    }
    case 'date':
      return dayOf(calendarWordsOf(text), settingOf(speaker))?.toISODate() ?? undefined;
    case 'time':
      return withoutNull(schema).format ? readTime(text, speaker) : readTime(text, speaker)?.replace(/:00$/, '');
    case 'date-time':
      return readDateTime(text, speaker);
    case 'email':
    case 'uuid':
    case 'uri':
      return readForm(text, kind);
    case 'code': {
      const code = readCode(text, withoutNull(schema).pattern ?? '');
      // "OK" fits a pattern for country codes.
      return code && readAnswer(text, speaker) ? undefined : code;
    }
    case 'text':
    case 'other':
      return undefined;
  }
}
