// The first step of a turn: brings the workflow up to date with the store, and decides whether the signal counts.
import { isRunning } from '../../../protocol/call.js';
import { canonical } from '../../../protocol/canonical.js';
import type { Conversation, Limits } from '../../../protocol/conversation.js';
import type { ConversationEvent } from '../../../protocol/events.js';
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
import type { Wording } from '../../language/wording/wording.js';
import type { Services } from '../../services.js';
import type { Pace } from '../pace.js';
import { cancelOf, requireStore, saveStep } from '../step.js';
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
  const { store, limits, pace } = services;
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
      return {};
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
    if (stored.handled || isIdleExpiry) return news;

    const examined = 'code' in parsed ? parsed : await examine(services, { ref, conversation, input: parsed });
    if ('code' in examined) {
      if (!joining) await tellRefused(store, ref, { messageIds: [item.id], refusal: examined });
      return news;
    }

    const { input, settled } = examined;
    const turn = conversation.turn + 1;
    const screened = await screen(services, { ref, request: { ...request, conversation }, input });
    const signalled = item.cancelled && (item.cancelled === 'turn' ? 'stopped' : 'cancelled');
    const cancel = isCancellable(item) ? (signalled ?? cancelOf(turn, stored.interrupt)) : undefined;
    const verdict = screened.verdict ?? cancel ?? 'accepted';
    if (joining && verdict !== 'accepted') return news;

    const early = isEarly(conversation, item, input) || undefined;
    const admitted: Admitted = { verdict, at: services.clock(item), settled, early, ...screened.facts };
    return {
      ...news,
      slow: pace.slow(),
      admitted: await record(store, { ...ref, turn }, { item, screened, admitted }),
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
  const writes = waits.filter(({ effect }) => effect === 'write');
  const entries = await Promise.all(writes.map(({ callId }) => store.calls.get(callId)));
  return writes.flatMap((wait, index) => {
    const status = entries[index]?.status ?? 'waiting';
    return status === 'waiting' || (status === 'running' && isRunning(wait)) ? [] : wait.callId;
  });
}

/** Whether a message was sent before its sender had seen the confirmation that the latest reply showed. */
function isEarly({ shown, lastReply }: Conversation, { queued, receivedAt }: Item, { name, payload }: Input): boolean {
  if (!shown || name !== 'message') return false;
  if (payload.seen !== undefined) return payload.seen !== lastReply?.messageId;
  return payload.stamp ? payload.stamp.after < shown.turn : queued === true || receivedAt - shown.at < EARLY_MS;
}

/** Gives what the first attempt at this step found. */
function record(
  store: Store,
  ref: StepRef,
  { item, screened, admitted }: { item: Item; screened: Screened; admitted: Admitted },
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
      record: { kind: 'input', messageId: item.id, input, at, startedAt: Date.now(), blocked, early },
    },
    { events },
  );
}
