// A value that was refused stays open, even an optional one, so that no call runs without it unnoticed.
import { childOf } from '../../../support/json.js';
import { keysOf, valueAt } from '../../language/schema/arguments.js';
import type { Given } from './match-tasks.js';
import type { Merged } from './merge-params.js';

/** Of the values that the open task had refused, those that this call leaves unanswered. */
export function stillRefused(
  { tool, given, hints, open, asIs }: Given,
  merged: Merged,
  { trusted }: { trusted: boolean },
) {
  if (asIs) return [];
  return (open?.invalid ?? []).filter((path) => {
    if (merged.ungrounded.includes(path)) return true;
    if (hints?.[path] || mentions(given, keysOf(tool, path))) return false;
    // With nothing new, a model means "go on as it is". From the rules it means that nothing was answered.
    if (!merged.progress) return trusted;
    // A refused correction has left the earlier value standing.
    return valueAt(tool, merged.args, path) === undefined;
  });
}

/** A `null` or a whole list speaks for all that is below it. */
function mentions(value: unknown, [key, ...rest]: string[]): boolean {
  if (value === undefined) return false;
  return key === undefined || value === null || Array.isArray(value) || mentions(childOf(value, key), rest);
}
