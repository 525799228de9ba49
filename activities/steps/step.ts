// What all steps of a turn share: the right store, one result however often they run, and a way to be stopped.

import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import type { ConversationEvent } from '../../protocol/events.js';
import { STALE_TURN } from '../../protocol/recovery.js';
import type { StepRef } from '../../protocol/steps.js';
import type { StepRecord } from '../../protocol/transcript.js';
import type { CallWithBody, Interrupt, Step, Store } from '../../store/store.js';
import { TryAgain } from '../../support/try-again.js';
import { LONGEST_TIMER_MS } from '../../support/within.js';
import type { Services } from '../services.js';
import { oneAttemptAtATime } from './under-way.js';

export type InputRecord = Extract<StepRecord, { kind: 'input' }>;

export interface Running {
  records: StepRecord[];
  /** What began the turn. */
  opening: InputRecord;
  interrupt?: Interrupt;
  /** Readers hold text of an earlier step or attempt. */
  streamed?: true;
  /** Counts from 1, over local and regular attempts. */
  attempt: number;
  signal: AbortSignal;
  /** Why `signal` has aborted, if that ends the turn. Otherwise the step should be left to another attempt. */
  stopped(): 'cancelled' | 'stopped' | 'deadline' | undefined;
}

/** With a `record`, the result is kept, and is what every later attempt returns. */
export interface Finished<Result> {
  result: Result;
  record?: StepRecord;
  call?: CallWithBody;
  events?: ConversationEvent[];
}

export const staleTurn = () => ApplicationFailure.nonRetryable('The store is no longer at this turn.', STALE_TURN);

export function requireStore(store: Store, storeId: string | undefined): void {
  if (storeId === undefined || storeId === store.id) return;
  throw new TryAgain(
    `This worker is on the wrong store (${store.id}); the conversation lives in ${storeId}. Check --data and ERRAND_STORE.`,
  );
}

export async function readTurn(store: Store, ref: StepRef) {
  requireStore(store, ref.storeId);
  const turn = await store.turns.read(ref);
  const opening = turn?.steps[0]?.record;
  if (!turn || opening?.kind !== 'input') throw staleTurn();
  return { ...turn, opening, records: turn.steps.map(({ record }) => record) };
}

export async function saveStep<Result>(
  store: Store,
  ref: StepRef,
  step: Step & { result: Result },
  also?: Pick<Finished<Result>, 'call' | 'events'>,
): Promise<Result> {
  const first = await store.turns.save(ref, step, also);
  if (!first) throw staleTurn();
  return first.result as Result;
}

/** Runs a step of a turn, unless it has finished before or is running still. */
export async function runOnce<Result>(
  { store, config }: Services,
  { ref, name }: { ref: StepRef; name: string },
  work: (running: Running) => Promise<Finished<Result>>,
): Promise<Result> {
  const { info, cancellationSignal } = Context.current();
  const stopper = new AbortController();
  const { signal } = stopper;
  // Temporal also cancels an attempt that it has only lost sight of. Whether the turn still wants the step, the store says.
  cancellationSignal.addEventListener('abort', () => {
    if (cancellationSignal.reason.message === 'WORKER_SHUTDOWN') stopper.abort(new TryAgain('The worker is stopping.'));
  });

  return oneAttemptAtATime(store.turns)([ref.conversationId, ref.turn, ref.messageId, name], signal, async () => {
    const { stop, stopAt, stopped, close } = watchTurn(store, ref, stopper);
    try {
      const { steps, records, opening, interrupt, streamed } = await readTurn(store, ref);
      const done = steps.find((step) => step.name === name);
      if (done) return done.result as Result;

      stop(cancelOf(ref.turn, interrupt));
      stopAt(opening.startedAt + config.limits.turnTimeout);
      const attempt = (ref.tried ?? 0) + info.attempt;
      const { result, record, ...also } = await work({
        records,
        opening,
        interrupt,
        streamed,
        attempt,
        signal,
        stopped,
      });
      return record ? await saveStep(store, ref, { name, result, record }, also) : result;
    } finally {
      close();
    }
  });
}

/** How far the `cancel` that the store has word of reaches, if it reaches this turn. */
export function cancelOf(turn: number, interrupt: Interrupt | undefined) {
  if (interrupt?.kind !== 'cancel') return undefined;
  if (interrupt.onlyTurn === undefined) return 'cancelled';
  return interrupt.onlyTurn === turn ? 'stopped' : undefined;
}

/** Aborts a step once its turn has been cancelled, has ended without it, or has run out of time. */
function watchTurn(store: Store, ref: StepRef, stopper: AbortController) {
  let why: ReturnType<Running['stopped']>;
  let deadline: NodeJS.Timeout | undefined;
  function stop(reason: typeof why) {
    why ??= reason;
    if (why) stopper.abort(new Error(`The turn was stopped: ${why}.`));
  }

  const unwatch = store.events.watch(ref.conversationId, async () => {
    const seen = await store.conversations.look(ref.conversationId).catch(() => undefined);
    if (!seen) return;
    // A conversation that is gone has been forgotten.
    const isOver = (seen.conversation?.turn ?? Infinity) >= ref.turn;
    stop(isOver ? 'cancelled' : cancelOf(ref.turn, seen.interrupt));
  });
  return {
    stop,
    stopped: () => why,
    stopAt(at: number) {
      if (at < Date.now()) stop('deadline');
      else deadline = setTimeout(stop, Math.min(at - Date.now(), LONGEST_TIMER_MS), 'deadline');
    },
    close() {
      clearTimeout(deadline);
      unwatch();
    },
  };
}
