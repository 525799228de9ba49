// The propose step: asks the proposers, and gives the gate the facts about what they want.

import { randomUUID } from 'node:crypto';
import { spentOn } from '../../../protocol/conversation.js';
import { addUsage, isByModel, NO_USAGE, usageOf } from '../../../protocol/records.js';
import type { Usage } from '../../../protocol/reply.js';
import { type Activities, MODEL, type ProposeResult } from '../../../protocol/steps.js';
import { log } from '../../../support/log.js';
import { TryAgain } from '../../../support/try-again.js';
import { resolve } from '../../calls/resolve/index.js';
import { QUESTION } from '../../language/wording/question.js';
import { showingStream } from '../../private/show.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import { agreementIn } from '../../proposers/plain.js';
import { checksOutput } from '../../services.js';
import { type Finished, runOnce, saveStep } from '../step.js';
import { ask, askScreened, editIn, type Proposing } from './ask.js';
import { deltaStream } from './delta-stream.js';
import { factsOf, type Step } from './turn-context.js';

export function createPropose(services: Proposing): Activities['propose'] {
  return (ref, request) =>
    // A proposal made before a steering message joined does not stand for one made after.
    runOnce(services, { ref, name: `propose:${request.step}:${request.heard.length}` }, async (running) => {
      const { interrupt, records } = running;
      const stop = running.stopped();
      if (stop) return { result: { stop } };
      const underWay = request.step > 0 || records.some(({ kind }) => kind === 'call');
      if (underWay && interrupt?.kind === 'steer' && ![ref.messageId, ...request.heard].includes(interrupt.messageId)) {
        return { result: { steer: interrupt.messageId } };
      }
      return attemptStep(services, { ref, request, running });
    });
}

async function attemptStep(services: Proposing, step: Step): Promise<Finished<ProposeResult>> {
  const { store, checks } = services;
  const { ref, request, running } = step;
  const { records, opening } = running;
  const began = performance.now();
  const screens = request.step === 0 && opening.input.name === 'message' && checks.has('slowInput');
  const heldToEnd = checksOutput(checks) || request.only === 'calls';
  const stream = deltaStream(store, ref, { held: screens || heldToEnd, afterText: running.streamed === true });
  const spentBefore = spentOn(request.conversation, opening.at) + (usageOf(records).costUsd ?? 0);
  let usage = NO_USAGE;
  const show = await services.privacy?.shower(ref.conversationId);
  const turn: TurnContext = {
    ...(await factsOf(services, step)),
    stream: show ? showingStream(stream, show) : stream,
    spentUsd: () => spentBefore + (usage.costUsd ?? 0),
    meter(more) {
      usage = addUsage(usage, more);
    },
  };

  try {
    const edit = editIn(opening.input, turn);
    const onPassed = heldToEnd ? () => {} : stream.release;
    const proposal = edit?.proposal ?? (await (screens ? askScreened(services, turn, onPassed) : ask(services, turn)));
    await stream.close();
    if (!proposal) return { result: { stop: 'input_guardrail' }, record: { kind: 'attempt', usage } };

    const agrees = isByModel(proposal) && agreementIn(services, turn) !== undefined;
    const { shown, proposed, factReads } = await resolve(services, {
      turn,
      records,
      proposal,
      edited: edit?.wait,
      agrees,
    });
    const { by, answer, ending, stopReason, text } = proposal;
    const ms = Math.round(performance.now() - began);
    const slowness = services.pace.note(usage.modelCalls > 0 || by === 'custom' ? MODEL : undefined, ms, opening);
    return {
      result: {
        ...proposed,
        answer,
        ending,
        stopReason,
        ...(agrees && { agrees }),
        ...(!text && { wordless: true }),
        ...(text && isByModel(proposal) && QUESTION.test(text) && { asks: true }),
        ...(by === 'rules' && { offline: true }),
        ...slowness,
      },
      record: {
        kind: 'proposal',
        step: request.step,
        proposal,
        calls: shown,
        usage,
        ms,
        facts: factReads.length > 0 ? factReads : undefined,
      },
    };
  } catch (error) {
    await stream.close();
    return afterFailure(services, step, { error, usage, lastAttempt: turn.lastAttempt });
  }
}

/** Ends the turn, or throws for another attempt. Either way, what this attempt cost belongs on the reply. */
async function afterFailure(
  { store }: Proposing,
  { ref, running }: Step,
  { error, usage, lastAttempt }: { error: unknown; usage: Usage; lastAttempt: boolean },
): Promise<Finished<ProposeResult>> {
  const record = { kind: 'attempt', usage } as const;
  const stop = running.stopped();
  if (stop) return { result: { stop }, record };
  if (lastAttempt && !running.signal.aborted && !(error instanceof TryAgain)) {
    log.error({ conversationId: ref.conversationId, messageId: ref.messageId, err: error }, 'A proposal failed');
    return { result: { stop: 'error' }, record };
  }
  if (usage.modelCalls > 0) await saveStep(store, ref, { name: `attempt:${randomUUID()}`, result: null, record });
  throw error;
}
