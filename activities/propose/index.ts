// The propose step: asks the proposers, and gives the gate the facts about what they want.
import { randomUUID } from 'node:crypto';
import { spentOn } from '../../protocol/conversation.js';
import {
  type Activities,
  MODEL,
  type ProposeRequest,
  type ProposeResult,
  proposeKey,
  type StepRef,
} from '../../protocol/steps.js';
import type { Proposal } from '../../protocol/transcript.js';
import { log } from '../../support/log.js';
import { groundsOf } from '../resolve/grounds.js';
import { resolve } from '../resolve/index.js';
import type { Services } from '../services.js';
import { type Finished, type Running, runOnce, SLOW_MS, saveStep } from '../step.js';
import { TryAgain } from '../try-again.js';
import { addUsage, NO_USAGE, shownCalls, usageOf } from '../turn-record.js';
import { type DeltaStream, deltaStream } from './delta-stream.js';
import { checkContextOf, type Proposer, type Turn } from './proposer.js';
import { factsOf } from './turn-of.js';

interface Proposing extends Services {
  proposer: Proposer;
}

export function createPropose(services: Proposing): Activities['propose'] {
  return (ref, request) =>
    runOnce(services, { ref, name: proposeKey(request) }, async (running) => {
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

async function attemptStep(
  services: Proposing,
  step: { ref: StepRef; request: ProposeRequest; running: Running },
): Promise<Finished<ProposeResult>> {
  const { store, checks } = services;
  const { ref, request, running } = step;
  const began = performance.now();
  const facts = await factsOf(services, step);
  const screens = request.step === 0 && facts.message !== undefined && checks.has('slowInput');
  const checksOutput = checks.has('output') || checks.has('reply');
  const afterText =
    running.attempt > 1 || running.records.some((record) => record.kind === 'proposal' && record.proposal.text);
  const stream = deltaStream(store, ref, { held: screens || checksOutput, afterText });
  const spentBefore = spentOn(request.conversation, facts.now) + (usageOf(running.records).costUsd ?? 0);
  let usage = NO_USAGE;
  const turn: Turn = {
    ...facts,
    stream,
    spentUsd: () => spentBefore + (usage.costUsd ?? 0),
    meter(more) {
      usage = addUsage(usage, more);
    },
  };

  try {
    const edit = request.step === 0 ? editOf(turn, running) : undefined;
    const proposal =
      edit?.proposal ??
      (await (screens ? screened(services, turn, checksOutput ? undefined : stream) : ask(services, turn)));
    await stream.close({ drop: !proposal });
    if (!proposal) return { result: { stop: 'input_guardrail' }, record: { kind: 'attempt', usage } };

    const inputs = running.records.flatMap((record) => (record.kind === 'input' ? [record.input] : []));
    const trusted = proposal.by !== 'model' && proposal.by !== 'custom';
    const proposedNow = new Set(shownCalls(running.records).map(({ callId }) => callId));
    const resolving = { ...services, turn, trusted, grounds: groundsOf(store, turn, inputs) };
    const { shown, facts } = await resolve(resolving, proposal, { proposedNow, edits: edit?.callId });
    const { answer, ending, stopReason, text } = proposal;
    const ms = Math.round(performance.now() - began);
    const slow = usage.modelCalls > 0 || proposal.by === 'custom' ? ms > SLOW_MS : undefined;
    const wasSlow = request.conversation.slow.includes(MODEL);
    return {
      result: {
        ...facts,
        answer,
        ending,
        stopReason,
        ...(ending && !text && { wordless: true }),
        ...(slow !== wasSlow && { slow }),
      },
      record: { kind: 'proposal', step: request.step, proposal, calls: shown, usage, ms },
    };
  } catch (error) {
    await stream.close({ drop: false });
    const record = { kind: 'attempt', usage } as const;
    const stop = running.stopped();
    if (stop) return { result: { stop }, record };
    if (turn.lastAttempt && !running.signal.aborted && !(error instanceof TryAgain)) {
      log.error({ conversationId: ref.conversationId, messageId: ref.messageId, err: error }, 'A proposal failed');
      return { result: { stop: 'error' }, record };
    }
    // What a failed attempt cost still belongs on the reply.
    if (usage.modelCalls > 0) await saveStep(store, ref, { name: `attempt:${randomUUID()}`, result: null, record });
    throw error;
  }
}

/** A decision that edits a call's arguments is a proposal of that call. */
function editOf(
  { conversation }: Turn,
  { opening: { input } }: Running,
): { callId: string; proposal: Proposal } | undefined {
  if (input.name !== 'decision' || input.payload.decision !== 'approve' || !input.payload.args) return undefined;
  const { callId, args } = input.payload;
  const wait = conversation.waits.find((each) => each.callId === callId);
  return wait && { callId, proposal: { by: 'caller', calls: [{ name: wait.tool, arguments: JSON.stringify(args) }] } };
}

async function ask({ proposer }: Proposing, turn: Turn): Promise<Proposal> {
  const proposal = (await proposer(turn)) ?? { by: 'rules', ending: 'fallback' };
  turn.signal.throwIfAborted();
  const calls = turn.mustAnswer ? undefined : proposal.calls;
  const isEmpty = !calls?.length && !proposal.text && !proposal.answer;
  return { ...proposal, calls, ending: proposal.ending ?? (isEmpty ? 'outcomes' : undefined) };
}

/** Runs the slow input guardrails beside the proposers. Gives nothing if they block, and then nothing was streamed. */
async function screened(
  services: Proposing,
  turn: Turn,
  stream: DeltaStream | undefined,
): Promise<Proposal | undefined> {
  const blocked = new AbortController();
  const asking = ask(services, { ...turn, signal: AbortSignal.any([turn.signal, blocked.signal]) });
  const settled = asking.catch(() => {});
  const verdict = await services.checks.run('slowInput', turn.message?.text ?? '', checkContextOf(turn));
  turn.signal.throwIfAborted();
  if (!verdict.blocked) {
    stream?.release();
    return asking;
  }
  blocked.abort();
  await settled;
  return undefined;
}
