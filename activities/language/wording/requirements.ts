// A schema's rules in words, for someone whose value was refused.

import type { Choice } from '../../../protocol/policy.js';
import type { Schema } from '../../../protocol/tool.js';
import { examplesOf } from '../schema/examples.js';
import { choicesOf, kindOf, withoutNull } from '../values/index.js';
import { literal } from './literal.js';
import type { Voice } from './voice.js';

const MAX_LISTED = 20;
const LIMITS = [
  ...(['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum', 'multipleOf'] as const),
  ...(['minLength', 'maxLength', 'minItems', 'maxItems'] as const),
];

/** The choices of a value, or of each item in a list. */
export const offeredBy = (schema: Schema) => choicesOf(withoutNull(schema).items ?? schema);

export function choicesInWords(choices: Choice[], voice: Voice): string {
  const titles = choices.slice(0, MAX_LISTED).map((choice) => literal(voice.choice(choice)));
  return [...titles, ...(choices.length > MAX_LISTED ? ['…'] : [])].join(', ');
}

/** Such as "a whole number, at least 1, at most 20". Empty if the schema says nothing that has words. */
export function requirementsOf(schema: Schema, voice: Voice, now: number, { forModel = false } = {}): string {
  // A model that is shown an example may send it as the user's value.
  const noExamples = forModel && { example: undefined, examples: undefined, description: undefined };
  const rules: Schema = { ...withoutNull(schema), ...noExamples };
  const speaking = forModel ? { ...voice, choice: String } : voice;
  const limits = LIMITS.flatMap((name) => {
    const limit = rules[name];
    return typeof limit === 'number' ? [voice.say(name, { limit })] : [];
  });
  return [kindInWords(rules, speaking, now), ...limits].filter(Boolean).join(', ');
}

function kindInWords(schema: Schema, voice: Voice, now: number): string {
  const kind = offeredBy(schema).length > 0 ? 'choice' : kindOf(schema);
  const date = `${new Date(now).getUTCFullYear()}-12-31`;
  switch (kind) {
    case 'choice':
      return voice.say(kind, { choices: choicesInWords(offeredBy(schema), voice) });
    case 'date':
      return voice.say(kind, { example: date });
    case 'time':
      return voice.say(kind, { example: '14:30' });
    case 'date-time':
      return voice.say(kind, { example: `${date} 14:30` });
    case 'code':
      return voice.say(kind, { pattern: `\`${examplesOf(schema)[0] ?? schema.pattern}\`` });
    case 'text':
    case 'other':
      return '';
    default:
      return voice.say(kind);
  }
}
