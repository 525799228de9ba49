// Lays newly given values over those collected so far. A value that is invalid or ungrounded displaces nothing.
import { canonical } from '../../protocol/canonical.js';
import type { Args } from '../../protocol/reply.js';
import { childOf, isObject, objectOf } from '../../support/json.js';
import { checkArguments, schemaAt, valueAt, withValueAt } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import type { Grounds } from './grounds.js';
import { isIdentifier } from './identifier.js';

export interface Merged {
  args: Args;
  invalid: string[];
  ungrounded: string[];
  /** Whether a valid value was supplied or corrected. */
  progress: boolean;
}

export interface Leaf {
  /** The keys down to the value. */
  keys: string[];
  value: string | number | boolean;
}

export function leavesOf(value: unknown, keys: string[] = []): Leaf[] {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return [{ keys, value }];
  return Object.entries(value ?? {}).flatMap(([key, child]) => leavesOf(child, [...keys, key]));
}

/** Objects merge, `null` clears, and a list is replaced unless its items are addressed by index. */
function overlay(base: unknown, given: unknown): unknown {
  if (!isObject(given)) return given;
  if (Array.isArray(base) && Object.keys(given).every((key) => /^\d+$/.test(key))) {
    return base.map((item, index) => (Object.hasOwn(given, index) ? overlay(item, given[index]) : item));
  }
  const laid = Object.entries(given).map(([key, value]) => [key, overlay(childOf(base, key), value)]);
  const entries = Object.entries({ ...objectOf(base), ...Object.fromEntries(laid) });
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

interface Merging {
  tool: Tool;
  base: Args;
  given: Args;
  timeZone: string;
  /** Left out where the values come from the user or the caller, not from a model. */
  grounds?: Grounds;
}

export async function mergeParams({ tool, base, given, timeZone, grounds }: Merging): Promise<Merged> {
  const { valid, invalid } = checkArguments(tool, objectOf(overlay(base, given)), timeZone);
  const ungrounded = new Set<string>();
  for (const { keys, value } of grounds ? leavesOf(valid) : []) {
    if (typeof value === 'boolean' || keys.reduce<unknown>(childOf, base) === value) continue;
    // A list of ids stands or falls as one, or the call would quietly be about fewer things.
    const named = keys.slice(0, keys.findLastIndex((key) => !/^\d+$/.test(key)) + 1);
    if (!isIdentifier(named.at(-1) ?? '', schemaAt(tool, keys.join('.')), value)) continue;
    if (!(await grounds?.knows(value))) ungrounded.add(named.join('.'));
  }

  const restore = (args: Args, path: string) => withValueAt(tool, args, path, valueAt(tool, base, path));
  // An invalid value is gone already, and removing it again would take the next item of its list.
  const replaced = invalid.filter((path) => valueAt(tool, base, path) !== undefined && !/\.\d+$/.test(path));
  const args = [...replaced, ...ungrounded].reduce(restore, valid);
  const progress = leavesOf(args).some(
    ({ keys, value }) => canonical(keys.reduce<unknown>(childOf, base)) !== canonical(value),
  );
  return { args, invalid, ungrounded: [...ungrounded], progress };
}
