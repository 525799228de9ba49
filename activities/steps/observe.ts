// Metrics, logs and traces of the worker's steps. They hold ids, names and counts, and no text.

import { Counter, Histogram } from 'prom-client';
import { TOP_LEVEL } from '../../protocol/assistant.js';
import type { CallOutcome } from '../../protocol/call.js';
import type { Reply } from '../../protocol/reply.js';
import { log } from '../../support/log.js';
import { registry } from '../../support/metrics.js';
import { recordSpan, type TurnIds } from '../../support/traces.js';
import type { Outcome } from '../calls/attempt.js';

/** The top level's series have no `assistant`, which to Prometheus is the same as an empty one. */
const labelsOf = (assistant: string | undefined) => (assistant === undefined ? {} : { assistant });

const registers = [registry];
const buckets = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120];
const counter = (name: string, help: string, labelNames: string[] = []) =>
  new Counter({ name, help, labelNames: [...labelNames, 'assistant'], registers });

const turns = counter('errand_turns_total', 'Turns committed, by the kind of their reply.', ['kind']);
const calls = counter('errand_calls_total', 'Calls that ended.', ['tool', 'status', 'cached']);
const refusals = counter('errand_refusals_total', 'Calls that a rule or a hook refused.', ['tool', 'rule']);
const waits = counter('errand_waits_total', 'Calls that began to wait.', ['waiting_for']);
const modelCalls = counter('errand_model_calls_total', 'Model requests, failed ones included.');
const tokens = counter('errand_tokens_total', 'Model tokens.', ['direction']);
const cost = counter('errand_cost_usd_total', 'Model spend in USD, where the price is known.');
const turnSeconds = new Histogram({
  name: 'errand_turn_seconds',
  help: 'From admission to commit.',
  labelNames: ['assistant'],
  buckets,
  registers,
});
const callSeconds = new Histogram({
  name: 'errand_call_seconds',
  help: 'One attempt at a call.',
  labelNames: ['tool', 'assistant'],
  buckets,
  registers,
});

// A series with labels appears only once it has a value, and these are to be there from the start.
for (const total of [modelCalls, cost]) total.inc(0);
turnSeconds.zero({});

export async function observeCall(
  call: TurnIds & { callId: string; tool: string; assistant?: string },
  run: () => Promise<Outcome>,
): Promise<Outcome> {
  const { conversationId, assistant, callId, tool } = call;
  const startedAt = Date.now();
  const stopTimer = callSeconds.startTimer({ tool, ...labelsOf(assistant) });
  let ending: Outcome | undefined;
  try {
    ending = await run();
    return ending;
  } finally {
    stopTimer();
    const { fault, httpStatus } = ending && 'status' in ending ? ending : {};
    const status = !ending ? 'retrying' : 'status' in ending ? ending.status : 'pending';
    const error = status === 'ok' || status === 'pending' ? undefined : (fault ?? status);
    if (error)
      log.warn({ conversationId, assistant, callId, tool, status, fault, httpStatus }, 'A call did not succeed');
    recordSpan(call, () => ({
      operation: 'execute_tool',
      subject: tool,
      startedAt,
      error,
      attributes: { 'gen_ai.tool.name': tool, 'gen_ai.tool.call.id': callId, 'errand.call.status': status },
    }));
  }
}

export function observeTurn(
  reply: Reply,
  {
    assistant,
    startedAt,
    newWaits,
    outcomes,
  }: { assistant?: string; startedAt: number; newWaits: Reply['pending']; outcomes: CallOutcome[] },
): void {
  const { conversationId, messageId, kind, stopReason, usage } = reply;
  const ms = Date.now() - startedAt;
  const whose = labelsOf(assistant);
  turns.inc({ kind, ...whose });
  turnSeconds.observe(whose, ms / 1000);
  for (const { tool, status, cached } of reply.calls) calls.inc({ tool, status, cached: String(cached), ...whose });
  for (const outcome of outcomes) observeRefusal({ conversationId, messageId, assistant }, outcome);
  for (const { waitingFor } of newWaits) waits.inc({ waiting_for: waitingFor, ...whose });
  modelCalls.inc(whose, usage.modelCalls);
  tokens.inc({ direction: 'input', ...whose }, usage.inputTokens);
  tokens.inc({ direction: 'output', ...whose }, usage.outputTokens);
  cost.inc(whose, usage.costUsd ?? 0);
  const callIds = reply.calls.map(({ callId }) => callId);
  log[kind === 'error' ? 'warn' : 'debug'](
    { conversationId, assistant, messageId, kind, stopReason, callIds, ms },
    'Turn ended',
  );
  recordSpan(reply, () => ({
    operation: 'invoke_agent',
    subject: assistant ?? TOP_LEVEL,
    startedAt,
    error: kind === 'error' ? stopReason : undefined,
    attributes: {
      'gen_ai.agent.name': assistant ?? TOP_LEVEL,
      'gen_ai.usage.input_tokens': usage.inputTokens,
      'gen_ai.usage.output_tokens': usage.outputTokens,
      'errand.reply.kind': kind,
      'errand.reply.stop_reason': stopReason,
    },
  }));
}

/** At the commit, since most refused calls never reach a step of their own. */
function observeRefusal(turn: TurnIds & { assistant?: string }, { callId, tool, rule }: CallOutcome): void {
  if (!rule) return;
  refusals.inc({ tool, rule, ...labelsOf(turn.assistant) });
  log.info({ conversationId: turn.conversationId, callId, tool, rule }, 'A rule refused a call');
  recordSpan(turn, () => ({
    operation: 'refuse_tool',
    subject: tool,
    startedAt: Date.now(),
    attributes: { 'gen_ai.tool.name': tool, 'gen_ai.tool.call.id': callId, 'errand.call.rule': rule },
  }));
}
