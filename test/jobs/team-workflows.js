import { ApplicationFailure, condition, continueAsNew, defineSignal, setHandler } from '@temporalio/workflow';

/** Runs until the signal `end` says how it is to end. A trip to Nearby ends at once. */
export async function bookTrip(input) {
  let how = input.city === 'Nearby' ? 'ok' : undefined;
  setHandler(defineSignal('end'), (given) => {
    how = given;
  });
  await condition(() => how !== undefined);
  if (how === 'continue') await continueAsNew({ ...input, continued: true });
  if (how === 'refuse') throw ApplicationFailure.nonRetryable('No seats are left.', 'ToolFailure');
  if (how === 'crash') throw ApplicationFailure.nonRetryable('A secret stack trace', 'Error');
  return { ticket: `T-${input.city}`, input };
}
