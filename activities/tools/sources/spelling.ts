// Keys and flags as people type them in an API description.
import type { JsonObject } from '../../../support/json.js';
import { nearest, spelledAs } from '../../../support/nearest.js';

export interface Slip {
  key: string;
  meant: string;
}

/**
 * Renames each key of `object` that can be only one of `known`, such as `Method` or `request_body`. Gives the keys that
 * may be slips: those that resemble a known key which is absent, and second spellings of one that is present.
 */
export function respell(object: JsonObject, known: string[]): Slip[] {
  return Object.keys(object)
    .filter((key) => !known.includes(key) && !/^x-/i.test(key))
    .flatMap((key) => {
      const same = spelledAs(key, known);
      if (same && !Object.hasOwn(object, same)) {
        object[same] = object[key];
        delete object[key];
        return [];
      }
      const meant = same ?? nearest(key, known);
      return meant && (same || !Object.hasOwn(object, meant)) ? { key, meant } : [];
    });
}

export const describeSlip = ({ key, meant }: Slip) => `unknown key "${key}". Did you mean "${meant}"?`;

/** A boolean in any of YAML 1.1's spellings, also quoted or as 0 and 1. Any other value is given back as it is. */
export function asFlag(value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const text = String(value).trim();
  return /^(true|yes|y|on|1)$/i.test(text) || (/^(false|no|n|off|0)$/i.test(text) ? false : value);
}
