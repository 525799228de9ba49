// A stored conversation in the replay format.

import { leavesOf } from '../activities/language/schema/leaves.js';
import { withoutSecrets } from '../activities/tools/credentials/scrub.js';
import { isEndSignal } from '../protocol/job.js';
import { inputsOf } from '../protocol/records.js';
import {
  REPLAY_VERSION,
  type Recorded,
  type RecordedResult,
  type Script,
  type ScriptTurn,
  WITHHELD,
} from '../protocol/replay.js';
import type { Args, Reply } from '../protocol/reply.js';
import type { Input } from '../protocol/signals.js';
import type { StepRecord } from '../protocol/transcript.js';
import type { Store, TurnRecord } from '../store/store.js';
import { isPolicyRule, modelMsOf } from './outcome.js';

export async function recordConversation(store: Store, id: string): Promise<Script> {
  const turns: ScriptTurn[] = [];
  const redactions = new Map<unknown, unknown>();
  let pending: Reply['pending'] = [];
  for await (const record of store.turns.all(id)) {
    const { input, at, reply, trace } = record;
    const joined = inputsIn(trace).slice(1).map(payloadOf);
    const callId = 'callId' in input.payload ? input.payload.callId : undefined;
    const about = [...pending, ...reply.calls].find((call) => call.callId === callId);
    // A turn that was cancelled does not record whether that was `only: turn`. The cancel's own
    // turn, which follows it, does.
    const stopped = input.name === 'cancel' && input.payload.only ? turns.at(-1)?.recorded : undefined;
    if (stopped?.stopped === 'cancelled') stopped.stopped = 'stopped';
    for (const [secret, standIn] of redactionsIn(trace)) redactions.set(secret, standIn);
    turns.push({
      ...(input.name !== 'message' && { signal: input.name }),
      ...payloadOf(input),
      ...(joined.length > 0 && { joined }),
      at: new Date(at).toISOString(),
      expect: {
        kind: reply.kind,
        missing: reply.missing,
        calls: reply.calls.map(({ tool, args, status }) => ({ tool, args, status })),
        pending: reply.pending.map(({ tool, args, waitingFor }) => ({ tool, args, waitingFor })),
      },
      recorded: {
        ...stepsOf(record),
        ...(await resultsOf(store, record)),
        facts: factsOf(trace, redactions),
        ending: input.name === 'result' ? await endingOf(store, record) : undefined,
        about: about && { tool: about.tool, args: about.args },
        files: await filesOf(store, record),
      },
    } as ScriptTurn);
    pending = reply.pending;
  }
  const { conversation } = await store.conversations.look(id);
  return { version: REPLAY_VERSION, id, assistant: conversation?.assistant, turns };
}

const inputsIn = (trace: StepRecord[]) => inputsOf(trace).map(({ input }) => input);

/** A message's context and model options come from the team's backend, which may have put a token there. */
function payloadOf({ name, payload }: Input) {
  const sent = { ...payload, stamp: undefined };
  // Setting a timed notice says nothing. Its delivery is a turn of its own, and a turn's `at` is when it began.
  if (name === 'notify' && payload.at !== undefined) return { ...sent, text: '' };
  if (name !== 'message') return sent;
  return { ...sent, context: withoutSecrets(payload.context), model: withoutSecrets(payload.model) };
}

/** Each text that `payloadOf` takes out of a context, with what it leaves in its place. */
function redactionsIn(trace: StepRecord[]): [secret: unknown, standIn: unknown][] {
  const contexts = inputsIn(trace).map(({ name, payload }) => (name === 'message' ? payload.context : undefined));
  const redacted = leavesOf(withoutSecrets(contexts));
  return leavesOf(contexts).flatMap(({ value }, n) =>
    value === redacted[n]?.value ? [] : [[value, redacted[n]?.value]],
  );
}

/** A rule may pass a token of the context to `$read`. */
function factsOf(trace: StepRecord[], redactions: Map<unknown, unknown>): Recorded['facts'] {
  const facts = trace.flatMap((record) => ('facts' in record && record.facts) || []);
  const redact = (args: Args): Args => JSON.parse(JSON.stringify(args, (_, value) => redactions.get(value) ?? value));
  return facts.length > 0 ? facts.map((fact) => ({ ...fact, args: redact(fact.args) })) : undefined;
}

function stepsOf({ reply, trace, silent }: TurnRecord): Omit<Recorded, 'tools'> {
  const { kind, stopReason, calls, text, usage } = reply;
  const steps = trace.filter((record) => record.kind === 'proposal');
  const stopped = (['cancelled', 'deadline', 'error'] as const).find((why) => why === stopReason);
  // A cancel can overtake a proposal that the store has already, and then the gate never saw it.
  const lastRan = steps.at(-1)?.calls.some(({ callId }) => calls.some((call) => call.callId === callId));
  const heeded = stopped === 'cancelled' && !lastRan ? steps.slice(0, -1) : steps;
  const [opening] = inputsOf(trace);
  // Version 1 of the store did not record `early`. There, it shows only as a "yes" that approved nothing.
  const shownAgain =
    steps[0]?.proposal.answer === 'yes' &&
    kind === 'confirmation' &&
    calls.length === 0 &&
    !trace.some(({ kind }) => kind === 'dispatch');
  return {
    model: heeded.map(({ proposal }) => proposal),
    text: silent ? undefined : text,
    usage,
    modelMs: modelMsOf(trace),
    early: opening?.early ?? (shownAgain || undefined),
    blocked: (['input', 'output'] as const).find((side) => stopReason === `${side}_guardrail`),
    stopped,
  };
}

async function resultsOf(store: Store, { input, reply, trace }: TurnRecord) {
  const tools: RecordedResult[] = [];
  const paused: string[] = [];
  const refusals: Recorded['refusals'] = [];
  const ran = trace.flatMap((record) => (record.kind === 'call' ? [record.outcome] : []));

  // The reply has the status that the turn saw. The journal's may have been settled since.
  for (const { callId, tool, args, status, cached } of input.name === 'settle' ? [] : reply.calls) {
    const { body, fault, httpStatus, effect, freshUntil, rule } = (await store.calls.get(callId)) ?? {};
    if (fault === 'paused') paused.push(tool);
    if (isPolicyRule(rule)) refusals.push({ tool, args, rule });
    if (rule?.endsWith('.sets')) tools.push({ tool, args, status: 'ok', body: WITHHELD, noStore: true });
    const closedByGate = !fault && !ran.some((outcome) => outcome.callId === callId);
    if (status === 'denied' || closedByGate) continue;
    const noStore = effect === 'read' && status === 'ok' && !cached && freshUntil === undefined;
    tools.push({ tool, args, status, body, fault, httpStatus, noStore: noStore || undefined });
  }
  for (const { callId, tool, args, waitingFor } of reply.pending) {
    const began = trace.some((record) => record.kind === 'dispatch' && record.callId === callId);
    const isHeld = input.name === 'result' && input.payload.callId === callId;
    if (waitingFor === 'job' && began && !isHeld) tools.push({ tool, args, status: 'running' });
  }
  for (const { builtin, tool, args, status, view } of ran) {
    if (builtin && status === 'ok') tools.push({ tool, args, status, body: view });
  }
  return {
    tools,
    paused: paused.length > 0 ? paused : undefined,
    refusals: refusals.length > 0 ? refusals : undefined,
  };
}

/** The signal of a job's end holds nothing but the call's id. */
async function endingOf(store: Store, { input, messageId, reply }: TurnRecord): Promise<Recorded['ending']> {
  if (input.name !== 'result' || !isEndSignal(messageId, input.payload.callId)) return undefined;
  const entry = await store.calls.get(input.payload.callId);
  const { status } = reply.calls.find(({ callId }) => callId === entry?.callId) ?? entry ?? {};
  if (status === 'denied') return { status: 'ok', body: WITHHELD };
  if (status !== 'ok' && status !== 'failed' && status !== 'unknown') return undefined;
  return { status, body: entry?.body ?? '', fault: entry?.fault };
}

async function filesOf(store: Store, { reply, trace }: TurnRecord): Promise<Recorded['files']> {
  const attachments = inputsIn(trace).flatMap(({ name, payload }) => (name === 'message' && payload.attachments) || []);
  if (attachments.length === 0) return undefined;
  const files: Recorded['files'] = {};
  for (const { id } of attachments) {
    const bytes = await store.attachments.get(reply.conversationId, id);
    if (bytes) files[id] = Buffer.from(bytes).toString('base64');
  }
  return files;
}
