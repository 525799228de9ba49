// The first step of a turn: brings the workflow up to date with the store, and decides whether the signal counts.
import { TOP_LEVEL } from '../../../protocol/assistant.js';
import { isRunning, type Wait } from '../../../protocol/call.js';
import { canonical } from '../../../protocol/canonical.js';
import type { Conversation, Limits } from '../../../protocol/conversation.js';
import type { ConversationEvent } from '../../../protocol/events.js';
import { isEndSignal } from '../../../protocol/job.js';
import type { Recovery } from '../../../protocol/recovery.js';
import { mayBegin } from '../../../protocol/refusal.js';
import type { Input } from '../../../protocol/signals.js';
import {
  type Activities,
  type AdmitRequest,
  type Admitted,
  type Item,
  isCancellable,
  type StepRef,
} from '../../../protocol/steps.js';
import type { Store } from '../../../store/store.js';
import { log } from '../../../support/log.js';
import { pendedFor } from '../../calls/jobs.js';
import type { Wording } from '../../language/wording/wording.js';
import type { Services } from '../../services.js';
import type { Pace } from '../pace.js';
import { cancelOf, requireStore, saveStep } from '../step.js';
import { planNotice } from './notices.js';
import { examine, parse, tellRefused } from './refuse.js';
import { type Screened, screen } from './screen.js';

/** A bare signal's "yes" that comes sooner than this after a reply was probably sent before it. */
const EARLY_MS = 1000;

interface Admitting extends Services {
  wording: Wording;
  limits: Limits;
  pace: Pace;
  /** The time of a turn. */
  clock(item: Item): number;
}

export function createAdmit(services: Admitting): Activities['admit'] {
  const { store, config, limits, pace } = services;
  const limitsText = canonical(limits);

  return async (ref, request) => {
    const { conversationId } = ref;
    const { item, joining, firstRunId } = request;
    const parsed = parse(item);
    const stamp = 'name' in parsed && 'stamp' in parsed.payload ? parsed.payload.stamp : undefined;
    requireStore(store, ref.storeId ?? stamp?.store);

    const stored = await store.conversations.look(conversationId, item.id);
    const isUnknown = !stored.conversation && request.conversation.turn === 0;
    if (isUnknown && ('name' in parsed ? !mayBegin(parsed) : item.name !== 'message')) {
      if (item.name !== 'expire') log.warn({ conversationId, signal: item.name }, 'There is no such conversation');
      return 'code' in parsed ? { refusal: parsed } : {};
    }
    // `forget` bars every run that the store has seen, and that includes the first of any chain that continued as new.
    const runs = stored.conversation ? (ref.storeId ? [] : [ref.runId]) : [firstRunId ?? [], ref.runId].flat();
    for (const runId of runs) {
      if (!(await store.conversations.ensure(conversationId, runId))) return { recovery: { kind: 'forgotten' } };
    }

    const recovery = joining ? undefined : await recoveryFor(store, request, stored.conversation);
    const loaded = recovery && 'stored' in recovery ? recovery : undefined;
    const conversation = loaded?.stored ?? request.conversation;
    const news = {
      recovery,
      storeId: conversation.storeId ? undefined : store.id,
      limits: canonical(conversation.limits) === limitsText ? undefined : limits,
    };
    // The workflow sets its timer anew by the loaded state, so an expiry has a turn only if it has something to report.
    const isIdleExpiry =
      item.name === 'expire' &&
      (loaded ? loaded.unreported.length === 0 && !request.restart?.wrote : conversation.turn === 0);
    // The loaded state may have replaced the notice, or removed it.
    if (stored.handled || isIdleExpiry || (item.due && loaded)) return news;

    const mayHaveStrays = stored.conversation && !joining && (!ref.storeId || recovery || item.name === 'result');
    const strays = mayHaveStrays ? await straysIn(store, ref, conversation) : [];
    const withStrays = { ...conversation, waits: [...conversation.waits, ...strays] };

    const examined =
      'code' in parsed ? parsed : await examine(services, { ref, conversation: withStrays, input: parsed });
    if ('code' in examined) {
      // A worker repeats the signal of a job's end until it sees that the end was taken.
      const isRepeat = 'name' in parsed && parsed.name === 'result' && isEndSignal(item.id, parsed.payload.callId);
      if (!joining && !isRepeat) await tellRefused(store, ref, { messageIds: [item.id], refusal: examined });
      return { ...news, refusal: examined };
    }

    const { input, settled } = examined;
    const turn = conversation.turn + 1;
    const screened = await screen(services, { ref, request: { ...request, conversation }, input });
    const signalled = item.cancelled && (item.cancelled === 'turn' ? 'stopped' : 'cancelled');
    const cancel = isCancellable(item) ? (signalled ?? cancelOf(turn, stored.interrupt)) : undefined;
    const verdict = screened.verdict ?? cancel ?? 'accepted';
    if (joining && verdict !== 'accepted') return news;

    // A first turn may be terminated before it commits. Its calls and jobs must not then pass to another assistant.
    if (turn === 1 && config.assistant !== TOP_LEVEL)
      await store.conversations.assign(conversationId, config.assistant);

    const early = isEarly(conversation, item, input) || undefined;
    const at = services.clock(item);
    const admitted: Admitted = {
      verdict,
      at,
      settled,
      early,
      notice:
        input.name === 'notify' ? await planNotice(store, { conversationId, item, now: at }, input.payload) : undefined,
      strays: strays.length > 0 ? strays : undefined,
      ...screened.facts,
    };
    const bare = stamp ? undefined : true;
    return {
      ...news,
      slow: pace.slow({ bare }),
      admitted: await record(store, { ...ref, turn }, { item, screened, admitted, bare }),
    };
  };
}

async function recoveryFor(
  store: Store,
  { conversation, restart }: AdmitRequest,
  stored: Conversation | undefined,
): Promise<Recovery | undefined> {
  if (stored && stored.turn > conversation.turn) {
    // If another signal has only taken the turn's number, a turn that dispatched no write can begin anew.
    return { kind: restart?.wrote ? 'preempted' : 'ahead', stored, unreported: await movedOn(store, stored) };
  }
  if (restart) return { kind: 'lost' };
  return (stored?.turn ?? 0) < conversation.turn ? { kind: 'behind' } : undefined;
}

/** A terminated run may have sent a waiting write. Check the journal first, or the user would be asked to confirm it again. */
async function movedOn(store: Store, { waits }: Conversation): Promise<string[]> {
  const writes = waits.filter(({ effect, held }) => effect === 'write' && !held);
  const entries = await Promise.all(writes.map(({ callId }) => store.calls.get(callId)));
  return writes.flatMap((wait, index) => {
    const status = entries[index]?.status ?? 'waiting';
    return status === 'waiting' || (status === 'running' && isRunning(wait)) ? [] : wait.callId;
  });
}

/** The jobs of turns that were never committed. This signal's own are left to its steps, which run again. */
async function straysIn(store: Store, { conversationId, messageId }: StepRef, { waits }: Conversation) {
  const known = waits.flatMap((wait) => [wait, ...(wait.next ?? [])]).map(({ callId }) => callId);
  return (await store.jobs.of(conversationId))
    .filter((job) => job.messageId !== messageId && !known.includes(job.call.callId))
    .map((job): Wait => ({ ...job.call, ...pendedFor(job).changes, waitingFor: 'job' }));
}

/** Whether a message was sent before its sender had seen the confirmation that the latest reply showed. */
function isEarly(
  { shown, lastReply }: Conversation,
  { queued, receivedAt, after }: Item,
  { name, payload }: Input,
): boolean {
  if (!shown || name !== 'message') return false;
  if (payload.seen !== undefined) return payload.seen !== lastReply?.messageId;
  if (payload.stamp) return payload.stamp.after < shown.turn;
  const followsReply = after !== undefined && after === lastReply?.messageId;
  return queued === true || (!followsReply && receivedAt - shown.at < EARLY_MS);
}

/** Gives what the first attempt at this step found. */
function record(
  store: Store,
  ref: StepRef,
  { item, screened, admitted, bare }: { item: Item; screened: Screened; admitted: Admitted; bare?: true },
) {
  const { input, verdict } = screened;
  const { at, early } = admitted;
  const events: ConversationEvent[] = [];
  if (input.name === 'message') {
    const { text, userId, attachments } = input.payload;
    events.push({ type: 'message', data: { messageId: item.id, text, userId, attachments } });
  }
  const blocked = verdict && true;
  return saveStep(
    store,
    ref,
    {
      name: `admit:${item.id}`,
      result: admitted,
      record: { kind: 'input', messageId: item.id, input, at, startedAt: Date.now(), blocked, early, bare },
    },
    { events },
  );
}
