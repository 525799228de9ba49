// The execute step: one call is dispatched or ended, and its outcome recorded.
import { type CallOutcome, isRunning } from '../../protocol/call.js';
import type { ConversationEvent } from '../../protocol/events.js';
import { SHOWN_RESULT_BYTES } from '../../protocol/names.js';
import type { Activities, Executed, ExecuteRequest, Pended, StepRef } from '../../protocol/steps.js';
import { headBytes } from '../../support/text.js';
import { attachmentReader } from '../calls/attachments.js';
import type { Attempt, Outcome } from '../calls/attempt.js';
import { cacheKeyOf, dispatch } from '../calls/dispatch.js';
import { end } from '../calls/running.js';
import { type CallServices, signatureOf } from '../calls/scope.js';
import { languageIn } from '../language/wording/language.js';
import { viewOf } from '../tools/view.js';
import { observeCall } from './observe.js';
import type { Pace } from './pace.js';
import { type Finished, type Running, readTurn, runOnce } from './step.js';

/** The most that the model is shown of one result. It has a tool to read on. */
const MAX_VIEW_CHARS = 24_000;

const HEADINGS = {
  ok: '',
  failed: 'The call failed.',
  denied: 'Not run.',
  skipped: 'Not run.',
  unknown: 'The outcome is unknown, and the call must not be sent again.',
};

export function createExecute(services: CallServices & { pace: Pace }): Activities['execute'] {
  return (ref, request) =>
    runOnce(services, { ref, name: `execute:${request.call.callId}` }, async (running): Promise<Finished<Executed>> => {
      const began = performance.now();
      const { call } = request;
      const { input } = running.opening;
      const attempt = attemptOf(services, { ref, request, running });
      const result = input.name === 'result' && input.payload.callId === call.callId ? input.payload : undefined;
      const outcome = await observeCall({ ...ref, ...call }, () =>
        isRunning(call) ? end(attempt, result) : dispatch(attempt),
      );

      const ms = Math.round(performance.now() - began);
      if ('held' in call && call.held) {
        const changes = { failure: 'status' in outcome ? outcome.reason : undefined };
        return { result: { waitingFor: 'job', changes }, record: { kind: 'dispatch', callId: call.callId, ms } };
      }
      const wantsOutput = input.name === 'message' && input.payload.outputSchema !== undefined;
      const step = 'status' in outcome ? ended(attempt, outcome, { ms, wantsOutput }) : pended(attempt, outcome, ms);
      const slowness = services.pace.note('cached' in outcome ? undefined : call.tool, ms, running.opening);
      return { ...step, result: { ...step.result, ...slowness } };
    });
}

function attemptOf(
  services: CallServices,
  { ref, request, running }: { ref: StepRef; request: ExecuteRequest; running: Running },
): Attempt {
  const { store, catalog, config } = services;
  const { call, owner } = request;
  const { callId, tool, args, effect } = call;
  const { conversationId, messageId } = ref;
  const { input, at } = running.opening;
  const attachment = attachmentReader(store, conversationId, running.records);
  const context = {
    conversationId,
    messageId,
    userId: owner,
    context: request.context,
    signal: running.signal,
    attachment,
  };
  const cacheable = effect === 'read' && !call.builtin ? catalog.find(tool) : undefined;
  const attempt: Attempt = {
    ...services,
    context,
    call,
    now: at,
    language: languageIn(request, config),
    factReads: [],
    turn: ref.turn,
    number: running.attempt,
    isStopped: () => running.stopped() !== undefined,
    requireTurn: () => readTurn(store, ref),
    async announce() {
      // Readers can do without it, so a store that is busy does not fail the call.
      if (!call.builtin && running.attempt === 1)
        await store.events.append(conversationId, [eventOf(attempt, 'running')], ref).catch(() => {});
    },
    record: {
      callId,
      conversationId,
      tool,
      args,
      effect,
      signature: cacheable ? cacheKeyOf({ config, context }, cacheable, args) : signatureOf(call),
      status: 'waiting',
      cached: false,
      at,
      by: input.name === 'decision' && input.payload.callId === callId ? input.payload.by : undefined,
      messageId,
    },
  };
  return attempt;
}

function eventOf(
  { call: { callId, tool, args }, context: { messageId } }: Attempt,
  status: CallOutcome['status'] | 'running',
  cached = false,
): ConversationEvent {
  return { type: 'call', data: { messageId, callId, tool, args, status, cached } };
}

const factsOf = ({ factReads }: Attempt) => (factReads.length > 0 ? factReads : undefined);

function pended(attempt: Attempt, result: Pended, ms: number): Finished<Executed> {
  const { call, record } = attempt;
  const step = { result, record: { kind: 'dispatch', callId: call.callId, ms, facts: factsOf(attempt) } } as const;
  const runs = result.waitingFor === 'client' || result.waitingFor === 'job';
  return runs ? { ...step, call: { ...record, status: 'running' }, events: [eventOf(attempt, 'running')] } : step;
}

function ended(
  attempt: Attempt,
  ending: Exclude<Outcome, Pended>,
  step: { ms: number; wantsOutput: boolean },
): Finished<Executed> {
  const { call, record, catalog, config } = attempt;
  const { callId, tool, args, proposed, effect, builtin } = call;
  const { status, fault, rule, reason, httpStatus, note, context, body = '', cached = false, at = record.at } = ending;
  // A token is seldom under two characters, so this is at most about a quarter of the window.
  const maxChars = Math.min(MAX_VIEW_CHARS, (config.model?.contextWindow ?? Infinity) / 2);
  const shown = builtin ? body : viewOf(body, { callId, maxChars, builtins: catalog.builtins });
  const told = [HEADINGS[status], shown].filter(Boolean).join(' ');
  const view = [note, told].filter(Boolean).join('\n') || 'Done. The response was empty.';
  const outcome: CallOutcome = {
    callId,
    tool,
    args,
    proposed,
    effect,
    builtin,
    status,
    cached,
    fault,
    httpStatus,
    rule,
    reason,
    view,
    fetchedAt: at,
  };

  // What Errand's own tools give is the team's knowledge, a user's memory, or more of an earlier result.
  const start = builtin || !body ? undefined : headBytes(body, SHOWN_RESULT_BYTES);
  // A template words a result, and a 202 has none yet.
  const templated =
    status === 'ok' && httpStatus !== 202 && !step.wantsOutput && catalog.find(tool)?.settings.template !== undefined;
  return {
    result: {
      status,
      httpStatus,
      result: start,
      rule,
      context,
      ...(cached && { cached }),
      ...(templated && { templated }),
    },
    record: { kind: 'call', outcome, ms: step.ms, facts: factsOf(attempt) },
    ...(!builtin && { call: { ...record, ...ending }, events: [eventOf(attempt, status, cached)] }),
  };
}
