// The first step of a turn: brings the workflow up to date with the store, and decides whether the signal counts.
import { canonical } from '../../../protocol/canonical.js';
import type { Conversation, Limits } from '../../../protocol/conversation.js';
import {
  type Activities,
  type Admission,
  type Admitted,
  type Item,
  isCancellable,
  type StepRef,
} from '../../../protocol/steps.js';
import type { Store } from '../../../store/store.js';
import type { Wording } from '../../language/wording/wording.js';
import type { Services } from '../../services.js';
import { requireStore, saveStep } from '../step.js';
import { examine, parse, tellRefused } from './refuse.js';
import { type Screened, screen } from './screen.js';

interface Admitting extends Services {
  wording: Wording;
  limits: Limits;
  /** The time of a turn. */
  clock(item: Item): number;
}

export function createAdmit(services: Admitting): Activities['admit'] {
  const { store, limits } = services;
  const limitsText = canonical(limits);

  return async (ref, request) => {
    const { item, joining, again } = request;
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
    // Only a run that starts from the store can have missed the sending of a waiting call.
    const sent = load && (await alreadySent(store, load));
    const noTurn: Admission = { ...news, ...(sent && { untold: true }) };
    if (stored.handled) return noTurn;
    const isNewHere = !stored.conversation || ref.storeId === undefined;
    if (isNewHere && !(await store.conversations.ensure(ref.conversationId, ref.runId))) return noTurn;

    const examined = 'code' in parsed ? parsed : await examine(services, { ref, conversation, input: parsed });
    if ('code' in examined) {
      if (!joining) await tellRefused(store, ref, { messageIds: [item.id], refusal: examined });
      return noTurn;
    }

    const { input, settled } = examined;
    const screened = await screen(services, { ref, request: { ...request, conversation }, input });
    const cancelled = isCancellable(item) && (item.cancelled || stored.interrupt?.kind === 'cancel');
    // If the store is ahead, another signal has only taken the turn's number, and a turn with no write can begin anew.
    const lost = again && (again.wrote || !load);
    const verdict = screened.verdict ?? (lost ? 'lost' : cancelled ? 'cancelled' : 'accepted');
    if (joining && verdict !== 'accepted') return noTurn;

    const admitted: Admitted = { verdict, at: services.clock(item), settled, ...screened.facts };
    const first = await record(store, { ...ref, turn: conversation.turn + 1 }, { item, screened, admitted });
    return {
      ...news,
      admitted: {
        ...first,
        sent,
        outdated: outdated(services, conversation),
        ...(storedTurn < conversation.turn && { behind: true }),
      },
    };
  };
}

/** Gives what the first attempt at this step found. */
function record(store: Store, ref: StepRef, step: { item: Item; screened: Screened; admitted: Admitted }) {
  const { item, screened, admitted } = step;
  return saveStep(store, ref, {
    name: `admit:${item.id}`,
    result: admitted,
    record: {
      kind: 'input',
      messageId: item.id,
      input: screened.input,
      at: admitted.at,
      startedAt: Date.now(),
      ...(screened.verdict && { blocked: true }),
    },
  });
}

const idsOf = (calls: { callId: string }[]) => (calls.length > 0 ? calls.map(({ callId }) => callId) : undefined);

async function alreadySent(store: Store, { waits }: Conversation) {
  const calls = await Promise.all(waits.map(({ callId }) => store.calls.get(callId)));
  return idsOf(calls.flatMap((call) => (call?.effect === 'write' && call.status !== 'waiting' ? call : [])));
}

/** Any other call is checked again by the step that runs it, but a client's goes from the gate straight to the client. */
const outdated = ({ catalog }: Services, { waits }: Conversation) =>
  idsOf(
    waits.filter(
      ({ client, tool, fingerprint }) => client && fingerprint && catalog.find(tool)?.fingerprint !== fingerprint,
    ),
  );
