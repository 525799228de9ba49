import { isDeepStrictEqual } from 'node:util';

/** Gives what `make` gave the first time that it was called with an equal `definition`. */
export type Share = <Value>(definition: unknown[], make: () => Value) => Value;

/** Lets several assistants use one loaded source. A definition must hold all that `make` depends on, credentials too. */
export function createShare(): Share {
  const made: { definition: unknown[]; value: unknown }[] = [];
  return <Value>(definition: unknown[], make: () => Value) => {
    const found = made.find((each) => isDeepStrictEqual(each.definition, definition));
    if (found) return found.value as Value;
    const value = make();
    made.push({ definition, value });
    return value;
  };
}
