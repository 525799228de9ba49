// The Berkeley Function Calling Leaderboard's cases, in Errand's terms.

import type { Args } from '../../protocol/reply.js';
import type { Schema } from '../../protocol/tool.js';
import type { Operation } from './catalog.js';
import { readLines } from './data.js';

/** The values accepted for each parameter. `""` among them means that it may be left out. */
type Accepted = Record<string, unknown>;

export interface Case {
  id: string;
  query: string;
  operations: Operation[];
  answers: { tool: string; accepted: Accepted }[];
}

interface Line {
  id: string;
  query: string;
  functions: { name: string; description: string; parameters: Schema }[];
  answers: Record<string, Accepted>[];
}

const TYPES: Record<string, string | undefined> = { dict: 'object', float: 'number', tuple: 'array', any: undefined };
const toolName = (name: string) => name.replaceAll('.', '_').slice(0, 60);
const isObject = (value: unknown): value is Args => !!value && typeof value === 'object' && !Array.isArray(value);

const asJsonSchema = (schema: Schema): Schema =>
  JSON.parse(
    JSON.stringify(schema, (key, value) =>
      key === 'type' && typeof value === 'string' && value in TYPES ? TYPES[value] : value,
    ),
  );

export async function readCases(dataFolder: string): Promise<Case[]> {
  return (await readLines<Line>(dataFolder, 'bfcl/cases.jsonl')).map(({ id, query, functions, answers }) => ({
    id,
    query,
    operations: functions.map(({ name, description, parameters }) => ({
      name: toolName(name),
      description,
      parameters: asJsonSchema(parameters),
    })),
    answers: answers.flatMap(Object.entries).map(([name, accepted]) => ({ tool: toolName(name), accepted })),
  }));
}

/** Inside a nested object, a lone accepted value may stand with no list around it. */
const optionsIn = (accepted: Accepted, name: string): unknown[] => [accepted[name] ?? []].flat();

/** Each parameter's first accepted value. */
export function rightArguments(accepted: Accepted): Args {
  const concrete = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(concrete);
    return isObject(value) ? rightArguments(value) : value;
  };
  const firsts = Object.keys(accepted).map((name) => [name, concrete(optionsIn(accepted, name)[0] ?? '')]);
  return Object.fromEntries(firsts.filter(([, value]) => value !== ''));
}

/** The leaderboard's own rule, by which case, spaces and punctuation do not count. */
export function accepts(accepted: unknown, value: unknown): boolean {
  if (Array.isArray(accepted)) {
    return (
      Array.isArray(value) && value.length === accepted.length && accepted.every((item, n) => accepts(item, value[n]))
    );
  }
  if (isObject(accepted)) {
    if (!isObject(value)) return false;
    return Object.keys({ ...accepted, ...value }).every((name) =>
      optionsIn(accepted, name).some((one) => accepts(one, value[name] ?? '')),
    );
  }
  const loosely = (one: unknown) =>
    typeof one === 'string' ? one.toLowerCase().replace(/[\s\p{P}]/gu, '') : (one ?? '');
  return loosely(accepted) === loosely(value);
}
