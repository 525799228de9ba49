// Hands one signal to its conversation, after the checks that the store alone can answer.

import { mayBegin } from '../protocol/refusal.js';
import type { Reply } from '../protocol/reply.js';
import type { Input } from '../protocol/signals.js';
import type { Interrupt, Store } from '../store/store.js';
import { noSuchConversation, UnavailableError } from './errors.js';
import type { Outgoing, Throttle } from './load/throttle.js';
import { checkAdmissible, look, type Sight, storedReply } from './look.js';
import { isUpload, type Prepared } from './prepare.js';
import { reachStore } from './reach.js';
import type { Workflows } from './workflows.js';

/** A look at the store that is older than this is repeated before the signal is sent. */
const FRESH_MS = 100;

export interface Submitted extends Prepared {
  conversationId: string;
  /** The store just before the signal was sent. */
  before: Sight;
  /** Set if the signal had been handled already, and so was not sent. */
  reply?: Reply;
  /** Sends the signal again if the run that took it has ended, since a terminated run loses its inbox. */
  renew?(): Promise<void>;
}

interface Backends {
  store: Store;
  workflows: Workflows;
  throttle: Throttle;
}

export async function submit(backends: Backends, conversationId: string, prepared: Prepared): Promise<Submitted> {
  const { store, throttle } = backends;
  const { messageId } = prepared;
  const before = await look(store, conversationId, messageId);
  const reply = storedReply(before, prepared);
  if (reply) return { ...prepared, conversationId, before, reply };

  if ('callId' in prepared.input.payload && !before.conversation) throw noSuchConversation(conversationId);
  checkAdmissible(before, prepared);

  const outgoing = { conversationId, prepared, before };
  const lookedAt = performance.now();
  return throttle.pass(outgoing, async (isBehind) => {
    // A message may be held for seconds. Sent after a `forget`, it would bring the conversation back.
    const mayBeForgotten = before.conversation && performance.now() - lookedAt > FRESH_MS;
    if (mayBeForgotten && !(await look(store, conversationId)).conversation) throw noSuchConversation(conversationId);
    return deliver(backends, outgoing, isBehind);
  });
}

async function deliver({ store, workflows }: Backends, outgoing: Outgoing, isBehind: boolean): Promise<Submitted> {
  const { conversationId, prepared, before } = outgoing;
  const { messageId } = prepared;
  const input = await complete(store, conversationId, prepared, before);
  // A signal that cannot begin a conversation must still reach a workflow whose first message no worker has seen.
  const send = before.conversation || mayBegin(input) ? workflows.signalWithStart : workflows.signal;
  let runId: string | undefined;
  try {
    runId = await send(conversationId, input, isBehind);
    // Only now: a turn interrupted for a signal that never arrived would have ended for nothing.
    const interrupt = interruptionOf(input, before);
    if (interrupt) await reachStore(() => store.conversations.interrupt(conversationId, { ...interrupt, messageId }));
  } catch (error) {
    throw withMessageId(error, messageId);
  }

  async function renew() {
    if (await workflows.isRunning(conversationId, runId)) return;
    // A barred run has been restarted with its signals, or forgotten. Sending again would undo the forgetting.
    if (runId && (await store.restarts.isBarred(runId))) {
      if ((await look(store, conversationId)).conversation || (await workflows.isRunning(conversationId))) return;
      throw noSuchConversation(conversationId);
    }
    runId = await send(conversationId, input, true);
  }
  return { ...prepared, conversationId, before, renew };
}

export function withMessageId(error: unknown, messageId: string): unknown {
  if (!(error instanceof UnavailableError)) return error;
  // A copy, because readers that shared a read also share its error.
  return Object.assign(new UnavailableError(error.message, { cause: error.cause }), { messageId });
}

/** Adds the stamp, and stores uploads so that the signal carries only references. */
async function complete(store: Store, conversationId: string, { input, files, isMarked }: Prepared, before: Sight) {
  const stamp = { store: store.id, after: before.conversation?.turn ?? 0, marked: isMarked };
  if (input.name !== 'message') return { name: input.name, payload: { ...input.payload, stamp } } as Input;

  const attachments = await Promise.all(
    files.map((file) => (isUpload(file) ? reachStore(() => store.attachments.put(conversationId, file)) : file)),
  );
  const payload = { ...input.payload, stamp, attachments: files.length > 0 ? attachments : undefined };
  // History only seeds. Callers that resend it with every message would make Temporal's grow with its square.
  if (stamp.after > 0) payload.history = undefined;
  return { name: input.name, payload };
}

function interruptionOf({ name, payload }: Input, { conversation }: Sight): Omit<Interrupt, 'messageId'> | undefined {
  // Until the store knows the owner, only the workflow can tell whether this user may interrupt.
  const isOwnerKnown = conversation?.turn || conversation?.owner !== undefined;
  if ('userId' in payload && payload.userId !== undefined && !isOwnerKnown) return undefined;
  if (name === 'cancel') return { kind: 'cancel', onlyTurn: payload.only && (conversation?.turn ?? 0) + 1 };
  return name === 'message' && payload.steer ? { kind: 'steer' } : undefined;
}
