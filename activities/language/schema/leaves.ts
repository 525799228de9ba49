// The single values inside arguments, however deep.

export interface Leaf {
  /** The keys down to the value. */
  keys: string[];
  /** The last key that is no place in a list. */
  name: string;
  value: string | number | boolean;
}

export const isIndex = (key: string) => /^\d+$/.test(key);

/** The keys of the whole list, if `keys` lead to an item of one. */
export const withoutLastIndices = (keys: string[]) => keys.slice(0, keys.findLastIndex((key) => !isIndex(key)) + 1);

export function leavesOf(value: unknown, keys: string[] = []): Leaf[] {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
    return [{ keys, name: keys.findLast((key) => !isIndex(key)) ?? '', value }];
  }
  return Object.entries(value ?? {}).flatMap(([key, child]) => leavesOf(child, [...keys, key]));
}
