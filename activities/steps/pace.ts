// What this worker has seen of how long the model and each tool take. A local activity holds its workflow task open, and
// runs again if that task times out, so only a step that is known to be quick may be one.
import { MODEL } from '../../protocol/steps.js';

export const SLOW_MS = 2000;
/** After a slow step, how many must be quick in a row. */
const QUICK_TO_FORGIVE = 5;
const MAX_NAMES = 20;

export type Pace = ReturnType<typeof createPace>;

/** A model is slow until it has answered quickly. A tool, which has a timeout of seconds, is quick until it has not. */
export function createPace({ hasModel }: { hasModel: boolean }) {
  const quickStepsOwed = new Map<string, number>(hasModel ? [[MODEL, 1]] : []);
  return {
    /** Gives whether this step was slow. */
    note(name: string, ms: number): boolean {
      const owed = ms > SLOW_MS ? QUICK_TO_FORGIVE : (quickStepsOwed.get(name) ?? 0) - 1;
      if (owed > 0) quickStepsOwed.set(name, owed);
      else quickStepsOwed.delete(name);
      return ms > SLOW_MS;
    },
    /** It goes into every turn's history, so it is kept short. */
    slow(): string[] | undefined {
      const names = [...quickStepsOwed.keys()].sort((a, b) => Number(b === MODEL) - Number(a === MODEL));
      return names.length > 0 ? names.slice(0, MAX_NAMES) : undefined;
    },
  };
}
