// What this worker has seen of how long the model and each tool take. A local activity costs Temporal a fraction of a
// regular one, but holds up the workflow's signals and queries, so only a step that is known to be quick may be one.
import { MODEL, type Slowness } from '../../protocol/steps.js';

/** How long a local activity may hold up a bare sender's next signal. */
export const SLOW_MS = 2000;
/** Errand's client also sends a `cancel` or `steer` through the store, where a local activity sees it at once. */
const SLOW_FOR_CLIENT_MS = 10_000;
/** A name is judged by the slowest of this many latest steps. */
const REMEMBERED = 5;
const MAX_NAMES = 20;

/** `bare` is set if a bare signal began the turn. */
type Sender = { bare?: true };

const limitFor = ({ bare }: Sender) => (bare ? SLOW_MS : SLOW_FOR_CLIENT_MS);

export type Pace = ReturnType<typeof createPace>;

/** A model is slow until it has answered. A tool, which has a timeout of seconds, is quick until it has not been. */
export function createPace({ hasModel }: { hasModel: boolean }) {
  const latest = new Map<string, number[]>();
  let unseen = hasModel ? [MODEL] : [];

  function remember(name: string, ms: number): void {
    if (name === MODEL) unseen = [];
    const times = [...(latest.get(name) ?? []), ms].slice(-REMEMBERED);
    if (Math.max(...times) > SLOW_MS) latest.set(name, times);
    else latest.delete(name);
  }

  return {
    /** Gives the flags for the step's result. There is no `name` if the step called neither the model nor a tool. */
    note(name: string | undefined, ms: number, sender: Sender): Slowness {
      if (name) remember(name, ms);
      return { ...(name && ms > limitFor(sender) && { slow: true }), ...(ms > SLOW_MS && { long: true }) };
    },
    /** It goes into every turn's history, so it is kept short. */
    slow(sender: Sender): string[] | undefined {
      const seen = [...latest].flatMap(([name, times]) => (Math.max(...times) > limitFor(sender) ? name : []));
      const names = [...unseen, ...seen].sort((a, b) => Number(b === MODEL) - Number(a === MODEL));
      return names.length > 0 ? names.slice(0, MAX_NAMES) : undefined;
    },
  };
}
