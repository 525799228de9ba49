// Most of a quick turn's cost is crossing between the workflow and its activities. So the admission of a message goes
// on to run the steps that the workflow is about to ask for, and returns their results with its own. The workflow
// still puts each through the gate, and runs any step that it does not find. Nothing here sends a write or commits.

import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { asFailure } from '../activities/steps/activity.js';
import { type Activities, type Early, OVERTAKEN, type StepRef, setbackOf } from '../protocol/steps.js';
import { advance, type Effect, type Event, newTurn, type Turn } from '../workflows/gate/index.js';
import { catchUp, type Plan, planExecute, planPropose } from '../workflows/plan.js';

/**
 * A proposal, its reads and the proposal after them. Further steps show one by one in the Temporal UI. A regular
 * activity ends after the proposal, since a `cancel` or a steering message may have reached the workflow meanwhile.
 */
const MAX_STEPS = { local: 3, regular: 1 };

export function runningAhead(activities: Activities): Activities['admit'] {
  return async (ref, request) => {
    const admission = await activities.admit(ref, request);
    const { admitted, load, payload = request.item.payload } = admission;
    const conversation = catchUp(request.conversation, admission);
    const { limits, storeId } = conversation;
    const { isLocal, attempt } = Context.current().info;
    // The `state` query must show a loaded state at once, and a retried admission has been slow enough.
    if (!request.runAhead || !admitted || !limits || load || ref.tried || attempt > 1) return admission;

    const run = new RunAhead(activities, { ...ref, storeId }, isLocal);
    let turn = newTurn({ conversation, limits, item: { ...request.item, payload }, admitted });
    let event: Event | undefined = { type: 'admitted' };
    for (let step = 0; event && step < MAX_STEPS[isLocal ? 'local' : 'regular']; step++) {
      const [next, effect] = advance(turn, event);
      turn = next;
      event = await run.perform(turn, effect);
    }
    return { ...admission, ahead: run.results };
  };
}

class RunAhead {
  readonly results: Record<string, Early> = {};

  constructor(
    private readonly activities: Activities,
    private readonly ref: StepRef,
    private readonly isLocal: boolean,
  ) {}

  /** Gives nothing where the rest must be left to the workflow. */
  async perform(turn: Turn, effect: Effect): Promise<Event | undefined> {
    if (effect.type === 'commit') return undefined;
    if (effect.type === 'propose') {
      const plan = planPropose(turn, effect.mustAnswer, []);
      if (plan.regular && this.isLocal) return undefined;
      const proposed = await this.step(this.activities.propose, plan);
      return !proposed || 'stop' in proposed || 'steer' in proposed ? undefined : { type: 'proposed', proposed };
    }
    const plans = effect.calls.map((call) => planExecute(turn, call));
    // Calls run side by side, so either all of them start here or none does.
    if (plans.some(({ regular }) => regular)) return undefined;
    const ran = await Promise.all(
      plans.map(async (plan) => {
        const executed = await this.step(this.activities.execute, plan);
        return executed && { ...plan.request.call, ...executed };
      }),
    );
    return ran.every((call) => call !== undefined) ? { type: 'executed', calls: ran } : undefined;
  }

  private async step<Request, Result>(
    activity: (ref: StepRef, request: Request) => Promise<Result>,
    { key, request }: Plan<Request>,
  ): Promise<Result | undefined> {
    try {
      const result = await activity(this.ref, request);
      this.results[key] = { result };
      return result;
    } catch (error) {
      const failure = ApplicationFailure.fromError(asFailure(error));
      // This was the step's first attempt. That it is overtaken, the workflow finds out by asking.
      if (failure.type !== OVERTAKEN) this.results[key] = { setback: setbackOf(failure) };
      return undefined;
    }
  }
}
