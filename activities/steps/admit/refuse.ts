// Which signals are turned away without a turn, and how their senders learn of it.

import { z } from 'zod';
import { hasAssistant, unknownAssistant } from '../../../protocol/config/assistants.js';
import type { Conversation } from '../../../protocol/conversation.js';
import { MAX_CONTEXT_BYTES } from '../../../protocol/names.js';
import { assistantNamedIn, otherAssistant, pausedFor, type Refusal, refusalOf } from '../../../protocol/refusal.js';
import { type Decision, type Input, type Message, signalSchemas } from '../../../protocol/signals.js';
import type { Activities, Admitted, Item, StepRef } from '../../../protocol/steps.js';
import type { Store } from '../../../store/store.js';
import { messageOf } from '../../../support/errors.js';
import { childOf } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import { faultsIn, NAMING_FIELDS } from '../../../support/payload-faults.js';
import { checkArguments } from '../../language/schema/arguments.js';
import { leavesOf } from '../../language/schema/leaves.js';
import type { Services } from '../../services.js';
import { requireStore } from '../step.js';

const MAX_DETAIL_CHARS = 500;

const malformed = (detail: string): Refusal => ({ code: 'malformed', detail: detail.slice(0, MAX_DETAIL_CHARS) });

export function parse({ name, payload }: Item): Input | Refusal {
  if (name === 'expire') return { name, payload: {} };
  try {
    return { name, payload: signalSchemas[name].parse(payload ?? {}, NAMING_FIELDS) } as Input;
  } catch (error) {
    // A payload that is nested deeply enough overflows the stack instead.
    return malformed(error instanceof z.ZodError ? faultsIn(error) : messageOf(error));
  }
}

/** Sets a well-formed signal against its conversation. `settled` is the call that a settlement is about. */
export async function examine(
  services: Services,
  { ref, conversation, input }: { ref: StepRef; conversation: Conversation; input: Input },
): Promise<Refusal | { input: Input; settled?: Admitted['settled'] }> {
  const { config } = services;
  const named = assistantNamedIn(input);
  if (named !== undefined && !hasAssistant(config, named)) return malformed(unknownAssistant(named));
  // During a first turn, the state does not show that the top level has taken the conversation.
  const refusal = refusalOf(conversation, input) ?? otherAssistant(config.assistant, named);
  if (refusal) return refusal;
  switch (input.name) {
    case 'message':
    case 'notify':
      return faultInMessage(services, conversation, input.payload) ?? { input };
    case 'decision':
      return (
        (await duringPause(services, conversation, input.payload)) ??
        faultInEdit(services, conversation, input.payload) ?? { input }
      );
    case 'settle': {
      const settled = await unknownCall(services.store, ref, input.payload.callId);
      const detail = `Call ${input.payload.callId} is not a write whose outcome is unknown.`;
      return settled ? { input, settled } : { code: 'nothing_waits', detail };
    }
    default:
      return { input };
  }
}

function faultInMessage(
  { config }: Services,
  known: Conversation,
  { replyTo, context }: Pick<Message, 'replyTo' | 'context'>,
) {
  if (replyTo && !Object.hasOwn(config.channels, replyTo.channel)) {
    const names = Object.keys(config.channels).join(', ') || 'none';
    return malformed(`replyTo.channel: there is no channel "${replyTo.channel}". The configuration has: ${names}.`);
  }
  if (context && Buffer.byteLength(JSON.stringify({ ...known.context, ...context })) > MAX_CONTEXT_BYTES) {
    return malformed(`With this message the conversation's context would pass ${MAX_CONTEXT_BYTES} bytes.`);
  }
  return undefined;
}

/** Approved now, the call would be skipped, and the user would have to ask, confirm and wait all over again. */
async function duringPause({ store }: Services, { waits }: Conversation, { callId, decision }: Decision) {
  const wait = waits.find((each) => each.callId === callId);
  if (decision !== 'approve' || wait?.waitingFor !== 'approver') return undefined;
  return (await store.pauses.all()).includes(wait.tool) ? pausedFor(wait.tool) : undefined;
}

/** Left out like a model's, a misspelt name would approve the very value that the edit was meant to change. */
function faultInEdit({ catalog }: Services, { waits }: Conversation, { callId, decision, args }: Decision) {
  const wait = waits.find((each) => each.callId === callId);
  const tool = wait && catalog.find(wait.tool);
  if (!tool || !args || decision !== 'approve') return undefined;
  const { valid, invalid } = checkArguments(tool, args);
  const unknown = leavesOf(args)
    .filter(({ keys }) => keys.reduce<unknown>(childOf, valid) === undefined)
    .map(({ keys }) => keys.join('.'))
    .find(
      (path) => ![...invalid, ...Object.keys(tool.settings.bind)].some((known) => `${path}.`.startsWith(`${known}.`)),
    );
  return unknown === undefined ? undefined : malformed(`args: ${tool.name} has no parameter "${unknown}".`);
}

async function unknownCall(store: Store, { conversationId }: StepRef, callId: string) {
  const call = await store.calls.get(callId);
  if (call?.conversationId !== conversationId || call.status !== 'unknown') return undefined;
  return { callId, tool: call.tool, args: call.args };
}

export async function tellRefused(
  store: Store,
  { conversationId }: StepRef,
  { messageIds, refusal }: { messageIds: string[]; refusal: Refusal },
): Promise<void> {
  log.warn({ conversationId, count: messageIds.length, ...refusal }, 'Refused a signal');
  const events = messageIds.map((messageId) => ({ type: 'refusal', data: { messageId, ...refusal } }) as const);
  await store.events.append(conversationId, events);
}

export const createRefuse =
  (store: Store): Activities['refuse'] =>
  async (ref, request) => {
    requireStore(store, ref.storeId);
    // A refusal is an event of its conversation, which no admission may have created yet.
    if (await store.conversations.ensure(ref.conversationId, ref.runId)) await tellRefused(store, ref, request);
  };
