import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { TryAgain } from '../../support/try-again.js';

/** Temporal Cloud bills each heartbeat. `workflows/steps.ts` allows twice this between two. */
export const HEARTBEAT_MS = 2500;

function asFailure(error: unknown): unknown {
  if (!(error instanceof TryAgain)) return error;
  const { message, name, delayMs } = error;
  return new ApplicationFailure(message, name, false, delayMs === undefined ? [] : [delayMs], undefined, delayMs);
}

/** Makes a step an activity. A regular one heartbeats, which shows that its worker lives. */
export function asActivity<Input extends unknown[], Result>(step: (...input: Input) => Promise<Result>) {
  return async (...input: Input) => {
    const context = Context.current();
    const beats = context.info.isLocal ? undefined : setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    try {
      return await step(...input);
    } catch (error) {
      throw asFailure(error);
    } finally {
      clearInterval(beats);
    }
  };
}
