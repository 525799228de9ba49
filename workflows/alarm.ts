import { CancellationScope, sleep } from '@temporalio/workflow';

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
    set.scope.run(() => sleep(Math.max(at - Date.now(), 1), { summary })).then(clear, clear);
  }
}
