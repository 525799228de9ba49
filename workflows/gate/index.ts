// The gate: every dialogue rule, as one pure function. It never sees a schema, a result or a clock of its own.
import { propose, stop } from './conclude.js';
import { afterCalls, onExecuted } from './dispatch.js';
import { lapse, onInput, takeMessage } from './on-input.js';
import { onProposed } from './on-proposed.js';
import type { Event, Transition, Turn } from './turn.js';
import { removeWaits } from './waits.js';

export { type Effect, type Event, newTurn, type RanCall, type Transition, type Turn } from './turn.js';

/** Every turn ends in a `commit`, which nothing follows. */
export function advance(turn: Turn, event: Event): Transition {
  switch (event.type) {
    case 'admitted': {
      const unreported = turn.conversation.waits.filter(({ callId }) => turn.unreported.includes(callId));
      const current = lapse(removeWaits(turn, unreported));
      if (unreported.length === 0) return onInput(current);
      // Executing a call that the journal has moved on only reads how it stands.
      return [
        { ...current, queue: unreported.flatMap(({ next }) => next ?? []) },
        { type: 'execute', calls: unreported },
      ];
    }
    case 'joined':
      return propose(takeMessage(turn, event.message));
    case 'proposed':
      return onProposed(turn, event.proposed);
    case 'executed':
      return onExecuted(turn, event.results, turn.unreported.length > 0 ? afterRecovery : afterCalls);
    case 'stopped':
      return stop(turn, event.why);
  }
}

/** A "yes" that is sent again must not approve what was shown behind a write that did not succeed. */
function afterRecovery(turn: Turn): Transition {
  const succeeded = turn.newWaits.length === 0 && turn.ran.every(({ status }) => status === 'ok');
  const conversation = succeeded ? turn.conversation : { ...turn.conversation, shown: undefined };
  const notes = [...turn.notes, { say: 'outcomes' as const, callIds: turn.ran.map(({ callId }) => callId) }];
  return onInput({ ...turn, conversation, notes, unreported: [] });
}
