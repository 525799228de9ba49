// A tool's parameters, with what the rules can learn about each from its name, schema and description.

import type { Schema, Tool } from '../../../protocol/tool.js';
import { own } from '../../../support/json.js';
import { schemaAt } from '../../language/schema/arguments.js';
import { examplesOf } from '../../language/schema/examples.js';
import { wordsOfName } from '../../language/schema/names.js';
import { termsOf } from '../../language/search/terms.js';
import { type Kind, kindOf, type Speaker, withoutNull } from '../../language/values/index.js';
import type { OpenParameter } from '../../language/wording/open-parameters.js';
import { ROLES, type Role } from './cues.js';

export interface Slot {
  /** Dotted if nested, as in a task's `missing`. */
  name: string;
  schema: Schema;
  /** Of the value, or of each item in a list. */
  kind: Kind;
  isList: boolean;
  required: boolean;
  /** The open question asks for it. */
  isAsked?: boolean;
  /** Its name in words, such as "valid from". */
  words: string;
  nameTerms: string[];
  descriptionTerms: string[];
  role?: Role;
  examples: string[];
}

const MAX_SLOTS = 40;
const MAX_DEPTH = 3;

const known = new WeakMap<Tool, Slot[]>();

function slotsIn(tool: Tool, parent: Schema, above: string[], isRequired: boolean): Slot[] {
  return Object.entries(parent.properties ?? {}).flatMap(([key, declared]) => {
    const path = [...above, key];
    // Where a parameter takes marks, `tool.parameters` has only what a model needs to know.
    const whole = schemaAt(tool, path.join('.'));
    const schema = withoutNull((whole?.items ?? whole)?.marks ? (whole ?? declared) : declared);
    const required = isRequired && (parent.required?.includes(key) ?? false);
    if (schema.properties) return path.length < MAX_DEPTH ? slotsIn(tool, schema, path, required) : [];
    const item = schema.type === 'array' ? schema.items : undefined;
    const words = wordsOfName(path.join(' '));
    return {
      name: path.join('.'),
      schema: item ?? schema,
      kind: kindOf(item ?? schema),
      isList: item !== undefined,
      required,
      words,
      // A bare `id` is that of the tool's own subject, as in "invoice 123".
      nameTerms: termsOf(`${words} ${schema.title ?? ''} ${words === 'id' ? tool.name : ''}`),
      descriptionTerms: termsOf(schema.description?.split(/[.(]/, 1)[0] ?? ''),
      role: (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].name.test(words)),
      examples: examplesOf(schema),
    };
  });
}

/** With the names that the configuration has for each, and as the open question has them. */
export function slotsFor(tool: Tool, { wording = {} }: Speaker, asked: OpenParameter[] = []): Slot[] {
  return slotsOf(tool).map((slot) => {
    const labels = Object.values(wording).flatMap(({ labels }) => termsOf(own(labels, slot.name) ?? ''));
    const open = asked.find((each) => each.tool === tool && each.name === slot.name);
    const { schema } = open?.choices ? open : slot;
    return {
      ...slot,
      schema,
      kind: kindOf(schema),
      isAsked: open && !open.isLater,
      nameTerms: [...slot.nameTerms, ...labels],
    };
  });
}

export function slotsOf(tool: Tool): Slot[] {
  const slots =
    known.get(tool) ??
    slotsIn(tool, tool.parameters, [], true)
      .sort((a, b) => Number(b.required) - Number(a.required))
      .slice(0, MAX_SLOTS);
  known.set(tool, slots);
  return slots;
}

/** The one item with the highest score above 0. A tie gives none, since choosing would be a guess. */
export function soleBest<Item>(items: Item[], scoreOf: (item: Item) => number): Item | undefined {
  const [first, second] = items.map((item) => ({ item, score: scoreOf(item) })).sort((a, b) => b.score - a.score);
  return first && first.score > (second?.score ?? 0) ? first.item : undefined;
}
