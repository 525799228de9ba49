// An ordinary Temporal workflow. Errand starts it once the user has confirmed, and tells them how it ended.
import { ApplicationFailure, proxyActivities, workflowInfo } from '@temporalio/workflow';

const PRICE = 90;

const { reserve, charge, confirm } = proxyActivities({ startToCloseTimeout: '30s', retry: { maximumAttempts: 3 } });
// These are tried for as long as it takes: the user is told that nothing is left of the booking.
const { release, refund } = proxyActivities({ startToCloseTimeout: '30s' });

export async function bookRoom({ city }) {
  // The workflow's id is unique to the call, so it serves as the idempotency key of every step.
  const key = workflowInfo().workflowId;
  const compensations = [];
  let outcome = 'No room could be reserved, and you were not charged.';
  try {
    // Each compensation is noted before its step, since a step that fails may still have had its effect.
    compensations.unshift(() => release({ key }));
    await reserve({ key, city });

    outcome = 'The payment did not go through, and you were not charged.';
    compensations.unshift(() => refund({ key }));
    await charge({ key, amount: PRICE });

    outcome = `The hotel did not confirm the room, so the charge of €${PRICE} was returned.`;
    return await confirm({ key, city });
  } catch {
    for (const compensate of compensations) await compensate();
    // This type says that the call has surely failed, and its message is for the user. Any other end is `unknown`.
    throw ApplicationFailure.nonRetryable(outcome, 'ToolFailure');
  }
}
