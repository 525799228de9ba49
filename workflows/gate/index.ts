// The gate: every dialogue rule, as one pure function. It never sees a schema, a result or a clock of its own.
import { propose, stop } from './conclude.js';
import { onAdmitted } from './on-admitted.js';
import { onExecuted } from './on-executed.js';
import { takeMessage } from './on-input.js';
import { onProposed } from './on-proposed.js';
import type { Event, Transition, Turn } from './turn.js';

export { type Effect, type Event, newTurn, type RanCall, type Transition, type Turn } from './turn.js';

/** Every turn ends in a `commit`, which nothing follows. */
export function advance(turn: Turn, event: Event): Transition {
  switch (event.type) {
    case 'admitted':
      return onAdmitted(turn);
    case 'joined':
      return propose(takeMessage(turn, event.message));
    case 'proposed':
      return onProposed(turn, event.proposed);
    case 'executed':
      return onExecuted(turn, event.calls);
    case 'stopped':
      return stop(turn, event.why);
  }
}
