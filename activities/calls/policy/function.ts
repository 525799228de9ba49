// An expression written as a function in errand.ts.
import type { PolicyFunction, PolicyScope } from '../../../protocol/policy.js';
import type { Evaluation } from './values.js';

/** `await` and the writers of JSON look for these on any object. */
const PROBES = new Set<PropertyKey>(['then', 'toJSON', 'isLosslessNumber']);

export const compileFunction =
  (run: PolicyFunction) =>
  async (scope: PolicyScope): Promise<Evaluation> => {
    let complete = true;
    const views = new WeakMap<object, object>();

    // In JavaScript `undefined > 100` is false, so only watching its reads tells a missing total from a small one.
    // A view shows a copy: a function that sorts a list must not change what the next rule sees.
    function watched<Value>(value: Value): Value {
      if (typeof value !== 'object' || value === null) return value;
      if (!views.has(value)) {
        const copy = Array.isArray(value)
          ? [...value]
          : Object.defineProperties({}, Object.getOwnPropertyDescriptors(value));
        const view = new Proxy(copy, {
          get(target, key) {
            const found = Reflect.get(target, key);
            if ((found ?? null) === null && typeof key === 'string' && !PROBES.has(key)) complete = false;
            return watched(found);
          },
        });
        views.set(value, view).set(view, view);
      }
      return views.get(value) as Value;
    }

    const value = await run(watched({ ...scope, $read: (tool, args) => scope.$read(tool, args).then(watched) }));
    return { value, complete };
  };
