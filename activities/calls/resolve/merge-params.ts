// Lays newly given values over those collected so far. A value that is invalid or ungrounded displaces nothing.

import type { Args } from '../../../protocol/reply.js';
import type { Tool } from '../../../protocol/tool.js';
import { childOf, isObject, objectOf } from '../../../support/json.js';
import {
  acceptArguments,
  keysOf,
  schemaAt,
  schemaOf,
  withChild,
  withoutClearedValues,
} from '../../language/schema/arguments.js';
import { fileNamesIn } from '../../language/schema/files.js';
import { isIndex, type Leaf, leavesOf, withoutLastIndices } from '../../language/schema/leaves.js';
import { withoutSlips } from '../../language/schema/slips.js';
import type { Grounds } from './grounds.js';
import { isIdentifier } from './identifier.js';

export interface Merged {
  args: Args;
  invalid: string[];
  ungrounded: string[];
  /** Whether a valid value was supplied or corrected. */
  progress: boolean;
}

/** Objects merge, and a list is replaced unless its items are addressed by index. */
function overlay(base: unknown, given: unknown): unknown {
  if (!isObject(given)) return given;
  if (Array.isArray(base) && Object.keys(given).every(isIndex)) {
    return base.map((item, index) => (Object.hasOwn(given, index) ? overlay(item, given[index]) : item));
  }
  const laid = Object.entries(given).map(([key, value]) => [key, overlay(childOf(base, key), value)]);
  return { ...objectOf(base), ...Object.fromEntries(laid) };
}

interface Merging {
  tool: Tool;
  base: Args;
  given: Args;
  timeZone: string;
  /** Left out where the values come from the user or the caller, not from a model. */
  grounds?: Grounds;
  /** The names of the conversation's attachments. */
  attachments?(): Promise<string[]>;
}

export async function mergeParams(merging: Merging): Promise<Merged> {
  const { tool, base, timeZone, grounds } = merging;
  const given = withoutSlips(tool, merging.given, base);
  const accepted = acceptArguments(tool, objectOf(overlay(base, given)), timeZone);
  const unattached = await unattachedIn(accepted.valid, merging);
  const attached = unattached.reduce((args, keys) => objectOf(withChild(args, keys, undefined)), accepted.valid);
  const valid = withoutClearedValues(tool, attached);
  const invalid = [...accepted.invalid, ...unattached.map((keys) => keys.join('.'))];
  const newIn = (args: Args) =>
    leavesOf(args).filter(({ keys, value }) => keys.reduce<unknown>(childOf, base) !== value);
  const ungrounded = grounds ? await ungroundedAmong(newIn(valid), tool, grounds) : [];

  const earlier = (keys: string[]) => (isInNewList(given, keys) ? undefined : keys.reduce<unknown>(childOf, base));
  const restore = (args: Args, keys: string[]) => objectOf(withChild(args, keys, earlier(keys)));
  // An invalid value is gone already, and removing it again would take the next item of its list.
  const replaced = invalid
    .filter((path) => !/\.\d+$/.test(path))
    .map((path) => keysOf(tool, path))
    .filter((keys) => earlier(keys) !== undefined);
  const args = [...replaced, ...ungrounded].reduce(restore, valid);
  const progress = newIn(args).length > 0 || hasNewNull(args, base);
  return { args, invalid, ungrounded: ungrounded.map((keys) => keys.join('.')), progress };
}

const hasNewNull = (value: unknown, before: unknown): boolean =>
  value === null
    ? before !== null
    : typeof value === 'object' &&
      Object.entries(value).some(([key, child]) => hasNewNull(child, childOf(before, key)));

/** The keys of binary parameters that name no attachment. A list of files stands or falls as one. */
async function unattachedIn(args: Args, { tool, attachments }: Merging): Promise<string[][]> {
  const files = fileNamesIn(schemaOf(tool), args).filter(({ mayBeText }) => !mayBeText);
  const names = files.length > 0 ? await attachments?.() : [];
  const places = files.filter(({ name }) => !names?.includes(name)).map(({ keys }) => withoutLastIndices(keys));
  return [...new Map(places.map((keys) => [keys.join('.'), keys])).values()];
}

/** The items of a list that was given whole have nothing to do with those that stood in their places. */
const isInNewList = (given: Args, keys: string[]) =>
  keys.some((_, at) => Array.isArray(keys.slice(0, at).reduce<unknown>(childOf, given)));

/** By their keys, since no schema tells where a dotted path divides inside a free-form value. */
async function ungroundedAmong(leaves: Leaf[], tool: Tool, grounds: Grounds): Promise<string[][]> {
  const places = new Map<string, string[]>();
  for (const { keys, name, value } of leaves) {
    if (typeof value === 'boolean') continue;
    const path = `${keys.filter((key) => !isIndex(key)).join('.')}.`;
    const isListed = value !== '' && tool.override.grounded?.some((listed) => path.startsWith(`${listed}.`));
    const schema = schemaAt(tool, keys.join('.'));
    if (!isListed && !isIdentifier(name, schema, value)) continue;
    // A list of ids stands or falls as one, or the call would quietly be about fewer things.
    const place = keys.slice(0, keys.lastIndexOf(name) + 1);
    const id = JSON.stringify(place);
    if (!places.has(id) && !(await grounds.knows(value, schema, name))) places.set(id, place);
  }
  return [...places.values()];
}
