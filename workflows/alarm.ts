import { CancellationScope, sleep } from '@temporalio/workflow';

/** Temporal refuses a timer of more than 100 years, which a notice could ask for. */
const LONGEST_MS = 365 * 86_400_000;

/**
 * One timer for all of a conversation's deadlines. Each message pushes them back, and a new timer for each would cost
 * an action and two events a turn. So it is reset only to ring sooner, and when it rings early it is set again.
 */
export class Alarm {
  private set: { at: number; scope: CancellationScope } | undefined;

  get rang(): boolean {
    return this.set === undefined;
  }

  ringBy(at: number, summary: string): void {
    if (this.set && this.set.at <= at) return;
    this.set?.scope.cancel();
    const set = { at, scope: new CancellationScope() };
    this.set = set;
    const clear = () => {
      if (this.set === set) this.set = undefined;
    };
    set.scope.run(() => sleep(Math.min(Math.max(at - Date.now(), 1), LONGEST_MS), { summary })).then(clear, clear);
  }
}
