// The first step of a turn: brings the workflow up to date with the store, and decides whether the signal counts.
import { Context } from '@temporalio/activity';
import { z } from 'zod';
import { canonical } from '../protocol/canonical.js';
import { type Conversation, type Limits, MAX_QUERY_CHARS } from '../protocol/conversation.js';
import { MAX_CONTEXT_BYTES } from '../protocol/names.js';
import { type Refusal, refusalOf } from '../protocol/refusal.js';
import { type Input, type Message, signalSchemas } from '../protocol/signals.js';
import type { Activities, AdmitRequest, Admitted, Item, StepRef } from '../protocol/steps.js';
import type { Store } from '../store/store.js';
import { log } from '../support/log.js';
import { changesBoundValue } from './bind.js';
import type { Services } from './services.js';
import { requireStore, saveStep } from './step.js';
import type { Wording } from './wording/wording.js';

interface Admitting extends Services {
  wording: Wording;
  limits: Limits;
  /** The time of a turn. */
  clock(item: Item): number;
}

const ANSWERS: Input['name'][] = ['message', 'decision', 'result'];

export function createAdmit(services: Admitting): Activities['admit'] {
  const { store, limits } = services;
  const limitsText = canonical(limits);

  return async (ref, request) => {
    const { item, joining } = request;
    const parsed = parse(item);
    const stamp = 'name' in parsed && 'stamp' in parsed.payload ? parsed.payload.stamp : undefined;
    requireStore(store, ref.storeId ?? stamp?.store);

    const stored = await store.conversations.look(ref.conversationId, item.id);
    const storedTurn = stored.conversation?.turn ?? 0;
    const load = !joining && storedTurn > request.conversation.turn ? stored.conversation : undefined;
    const conversation = load ?? request.conversation;
    const news = {
      load,
      storeId: conversation.storeId ? undefined : store.id,
      limits: canonical(conversation.limits) === limitsText ? undefined : limits,
    };
    const isNewHere = !stored.conversation || ref.storeId === undefined;
    if (stored.handled || (isNewHere && !(await store.conversations.ensure(ref.conversationId, ref.runId))))
      return news;

    const refusal = 'code' in parsed ? parsed : await refusalIn(store, { ref, conversation, input: parsed });
    if (refusal && !joining) await createRefuse(store)(ref, { messageIds: [item.id], refusal });
    if (refusal || 'code' in parsed) return news;

    const cancelled = ANSWERS.includes(item.name) && (item.cancelled || stored.interrupt?.kind === 'cancel');
    const key = { ...ref, turn: conversation.turn + 1 };
    const [input, admitted] = await judge(services, { ref, input: parsed, request: { ...request, conversation } });
    if (admitted.verdict === 'accepted' && cancelled) admitted.verdict = 'cancelled';
    if (joining && admitted.verdict !== 'accepted') return news;

    const blocked = admitted.verdict === 'blocked' || admitted.verdict === 'bound_changed';
    const record = {
      kind: 'input',
      messageId: item.id,
      input,
      at: admitted.at,
      startedAt: Date.now(),
      ...(blocked && { blocked }),
    } as const;
    const first = await saveStep(store, key, { name: `admit:${item.id}`, result: admitted, record });
    // Only a run that starts from the store can have missed the sending of a waiting call.
    const sent = load ? await alreadySent(store, load) : undefined;
    return { ...news, admitted: { ...first, sent, ...(storedTurn < conversation.turn && { behind: true }) } };
  };
}

export function createRefuse(store: Store): Activities['refuse'] {
  return async ({ conversationId, storeId }, { messageIds, refusal }) => {
    requireStore(store, storeId);
    log.warn(
      { conversationId, count: messageIds.length, code: refusal.code, detail: refusal.detail },
      'Refused a signal',
    );
    const events = messageIds.map((messageId) => ({ type: 'refusal', data: { messageId, ...refusal } }) as const);
    await store.events.append(conversationId, events);
  };
}

function parse({ name, payload }: Item): Input | Refusal {
  if (name === 'expire') return { name, payload: {} };
  const { data, error } = signalSchemas[name].safeParse(payload ?? {});
  return error
    ? { code: 'malformed', detail: z.prettifyError(error).slice(0, 500) }
    : ({ name, payload: data } as Input);
}

async function refusalIn(
  store: Store,
  { ref, conversation, input }: { ref: StepRef; conversation: Conversation; input: Input },
): Promise<Refusal | undefined> {
  if (input.name === 'settle') {
    const call = await store.calls.get(input.payload.callId);
    if (call?.conversationId === ref.conversationId && call.status === 'unknown') return undefined;
    return { code: 'nothing_waits', detail: `Call ${input.payload.callId} is not a write whose outcome is unknown.` };
  }
  const refusal = refusalOf(conversation, input);
  if (refusal || input.name !== 'message' || !input.payload.context) return refusal;
  if (Buffer.byteLength(JSON.stringify({ ...conversation.context, ...input.payload.context })) <= MAX_CONTEXT_BYTES)
    return undefined;
  return {
    code: 'malformed',
    detail: `With this message the conversation's context would pass ${MAX_CONTEXT_BYTES} bytes.`,
  };
}

interface Judged {
  ref: StepRef;
  input: Input;
  request: AdmitRequest;
}

/** Gives the input as the guardrails leave it, and the facts about it that the gate needs. */
async function judge(services: Admitting, judged: Judged): Promise<[Input, Admitted]> {
  const { input, request } = judged;
  const { conversation, item, again } = request;
  const admitted: Admitted = { verdict: again ? 'lost' : 'accepted', at: services.clock(item) };
  if (input.name === 'settle') {
    const call = await services.store.calls.get(input.payload.callId);
    const settled = call && {
      callId: call.callId,
      tool: call.tool,
      args: call.args,
      cached: false,
      status: input.payload.status,
    };
    return [input, { ...admitted, settled }];
  }
  if (input.name !== 'message') return [input, admitted];

  const { message, blocked } = await guard(services, judged, input.payload);
  if (blocked) admitted.verdict = 'blocked';
  if (changesBoundValue(services.catalog, conversation.context, message.context)) admitted.verdict = 'bound_changed';
  if (message.text !== input.payload.text) admitted.text = message.text.slice(0, MAX_QUERY_CHARS);
  const language = await services.wording.languageOf(message.text, conversation);
  if (language !== conversation.language) admitted.language = language;
  return [{ name: 'message', payload: message }, admitted];
}

async function guard({ checks }: Services, { ref, request }: Judged, given: Message) {
  const { conversation, joining } = request;
  const history = conversation.turn === 0 && !joining ? given.history : undefined;
  const message: Message = { ...given, history, stamp: undefined };
  // Slow checks run beside the model call, unless the message gets no call of its own.
  const slowHere = (joining || conversation.withHuman) && checks.has('slowInput');
  if (!checks.has('input') && !slowHere) return { message, blocked: false };

  const context = {
    conversationId: ref.conversationId,
    messageId: request.item.id,
    userId: given.userId,
    context: { ...conversation.context, ...given.context },
    signal: Context.current().cancellationSignal,
  };
  const quick = await checks.run('input', given.text, context);
  if (quick.blocked) return { message: { ...message, history: undefined }, blocked: true };
  // What the guardrails would not let a user say, a sender cannot bring in as history.
  const lines = await Promise.all(
    (history ?? []).map(async (line) => {
      const verdict = await checks.run('input', line.text, context);
      return verdict.blocked ? [] : [{ ...line, text: verdict.value }];
    }),
  );
  const blocked = slowHere && (await checks.run('slowInput', quick.value, context)).blocked;
  return { message: { ...message, text: quick.value, history: history && lines.flat() }, blocked };
}

async function alreadySent(store: Store, { waits }: Conversation): Promise<string[] | undefined> {
  const calls = await Promise.all(waits.map(({ callId }) => store.calls.get(callId)));
  const sent = calls.flatMap((call) => (call?.effect === 'write' && call.status !== 'waiting' ? [call.callId] : []));
  return sent.length > 0 ? sent : undefined;
}
