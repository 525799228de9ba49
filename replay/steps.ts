// The conversation's own steps, with what a replay does around them: it feeds the turns in, and judges what comes out.
import { isRunning } from '../protocol/call.js';
import type { Conversation } from '../protocol/conversation.js';
import type { Recovery } from '../protocol/recovery.js';
import type { Input, Message } from '../protocol/signals.js';
import type { Activities, Admission, AdmitRequest, StepRef } from '../protocol/steps.js';
import type { Store } from '../store/store.js';
import { isSubset } from './compare.js';
import { separateTotals } from './limits.js';
import { harmlessOptions } from './offline.js';
import type { Take } from './playback.js';
import type { Session } from './session.js';

interface Replaying {
  session: Session;
  store: Store;
  activities: Activities;
}

export function replaySteps(replaying: Replaying): Activities {
  const { session, activities } = replaying;
  return {
    ...activities,
    admit: (ref, request) => admit(replaying, ref, request),
    async propose(ref, request) {
      const { turn, sources } = session.take;
      const { stopped, model = [] } = turn.recorded ?? {};
      // The user would have cancelled whichever model answered. A deadline or an error belongs to the recorded one.
      const stops = stopped === 'cancelled' || stopped === 'stopped' || sources.model === 'recorded';
      return stopped && stops && request.step >= model.length ? { stop: stopped } : activities.propose(ref, request);
    },
  };
}

/** The store as the steps see it. It judges each turn as it is committed, and lets no conversation affect another. */
export function replayStore(store: Store, session: Session): Store {
  return {
    ...store,
    scopedTo: (assistant) => replayStore(store.scopedTo(assistant), session),
    ...separateTotals(store, session),
    memory: { ...store.memory, add: async () => {} },
    pauses: { ...store.pauses, all: async () => session.take.turn.recorded?.paused ?? [] },
    turns: {
      ...store.turns,
      async commit(commit) {
        const { playback } = session;
        const take = playback.cues.get(commit.messageId)?.take;
        if (!take || take.done) return false;
        if (take.sources.model === 'live') session.spentUsd += commit.reply.usage.costUsd ?? 0;
        playback.end(take, commit);
        return (take.role === 'trial' && playback.strayed(take)) || store.turns.commit(commit);
      },
    },
  };
}

async function admit(
  { session, store, activities }: Replaying,
  ref: StepRef,
  request: AdmitRequest,
): Promise<Admission> {
  const { playback } = session;
  const { item, joining } = request;
  const { take, joined } = playback.cues.get(item.id) ?? {};
  if (!take || (joined && (!joining || take !== playback.current))) return {};
  if (take.role === 'restore' && !playback.strayed(take)) return {};
  if (take.role === 'trial' && !take.done && take !== playback.current && session.overBudget) playback.abandoned = true;
  if (playback.abandoned) return {};

  // The workflow is ahead of the store after a trial that was not kept, and behind it if Temporal repeats a task.
  const reloads = !joined && (take.done || take.role === 'restore');
  const load = reloads ? (await store.conversations.look(ref.conversationId)).conversation : undefined;
  const recovery: Recovery | undefined = load && { kind: 'ahead', stored: load, unreported: [] };
  if (take.done) return { recovery };

  if (take.role === 'trial' && playback.passOver(take)) return {};
  playback.current = take;
  const conversation = load ?? request.conversation;
  const given = joined ? messageOf(store, take, joined) : await payloadOf(store, take, conversation);
  const { assistant } = playback.line.script;
  const payload = 'text' in given ? ({ assistant, ...given } as Input['payload']) : given;
  const { stopped, model, tools, files = {} } = take.turn.recorded ?? {};
  for (const bytes of Object.values(files)) {
    await store.attachments.put(ref.conversationId, { name: '', mediaType: '', bytes: Buffer.from(bytes, 'base64') });
  }
  const isUnbegun = !model?.length && !tools?.length;
  const cancelled = !isUnbegun ? undefined : stopped === 'stopped' ? 'turn' : stopped === 'cancelled' || undefined;
  const admission = await activities.admit(ref, { ...request, conversation, item: { ...item, payload, cancelled } });

  if (!admission.admitted && !joined) {
    const { refusal } = admission;
    const nothingWaits = !refusal || refusal.code === 'nothing_waits';
    playback.end(take, { refusal: nothingWaits ? `Nothing could take this ${item.name}.` : refusal.detail });
  }
  return { ...admission, recovery: admission.recovery ?? recovery, payload };
}

function messageOf(store: Store, { turn }: Take, message: Message): Message {
  const stamp = { store: store.id, after: turn.recorded?.early ? 0 : Number.MAX_SAFE_INTEGER };
  return {
    ...message,
    stamp,
    seen: undefined,
    replyTo: undefined,
    model: message.model && harmlessOptions(message.model),
  };
}

async function payloadOf(store: Store, take: Take, { waits, unsettled }: Conversation): Promise<Input['payload']> {
  const { signal = 'message', at, expect, recorded, given, joined, ...payload } = { joined: undefined, ...take.turn };
  if (signal === 'message') return messageOf(store, take, payload as Message);
  // It names a reply of the recorded run, whose ids differ.
  if (signal === 'acknowledge') return {};
  if (signal !== 'decision' && signal !== 'result' && signal !== 'settle')
    return { ...payload, stamp: undefined, ...('replyTo' in payload && { replyTo: undefined }) };

  const open =
    signal === 'settle'
      ? await Promise.all(unsettled.map((callId) => store.calls.get(callId)))
      : waits.filter((wait) => isRunning(wait) === (signal === 'result'));
  const { about = {} as { tool?: string } } = recorded ?? {};
  const call = open.find((each) => isSubset(about, each)) ?? open.find((each) => each?.tool === about.tool);
  const job = call && recorded?.ending && (await store.jobs.get(call.callId));
  if (job) await store.jobs.save({ ...job, ending: recorded.ending }, 0);
  return { ...payload, stamp: undefined, callId: call?.callId ?? 'none' };
}
