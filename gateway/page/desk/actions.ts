// What a staff member does to a conversation. Each act ends in one sentence, also when someone else was quicker.
import type { Reply } from '../../../protocol/reply.js';
import type { StaffCall } from '../../../protocol/staff.js';
import { el, newId } from '../dom.js';
import { renderMarkdown } from '../thread/markdown.js';
import { Problem } from '../widget/api.js';
import { conversations, getPages, pathOf, post } from './api.js';
import { type CallActions, outcomeOf } from './calls.js';
import { signedIn } from './session.js';

interface Listener {
  onStart(): void;
  onEnd(text: string, went: boolean): void;
}

export function createActions(id: string, { onStart, onEnd }: Listener) {
  const send = <Body = Reply>(route: string, body: object) => post<Body>(`${pathOf(id)}/${route}`, body);
  const myName = async () => (await signedIn()).name;
  const row = async () => (await conversations({ id })).items[0];
  const takenBy = async () => (await row())?.takenBy;

  async function act(work: () => Promise<string>): Promise<boolean> {
    onStart();
    try {
      onEnd(await work(), true);
      return true;
    } catch (error) {
      const isLost = error instanceof TypeError;
      onEnd(isLost ? 'The gateway did not answer, so this may not have been done.' : (error as Error).message, false);
      return false;
    }
  }

  async function latest({ callId }: StaffCall) {
    const { items } = await getPages<StaffCall>('calls', 'calls', { conversation: id, limit: '1000' });
    return items.find((call) => call.callId === callId);
  }

  /** Sends a decision or a settlement. If the call was dealt with meanwhile, says by whom. */
  async function about(call: StaffCall, route: string, body: object) {
    try {
      // Without an id, a second approval of a call that had to wait on would count as a repeat of the first.
      return await send(route, { id: newId(), callId: call.callId, ...body });
    } catch (error) {
      const now = error instanceof Problem && error.status === 409 ? await latest(call) : undefined;
      if (!now || now.status === call.status) throw error;
      const by = call.status === 'unknown' ? now.settledBy : now.by;
      const who = by ? `${by} has dealt with this already` : 'This no longer waits';
      throw new Error(`${who}, so nothing was changed. ${now.tool}: ${outcomeOf(now)}.`);
    }
  }

  const onCalls: CallActions = {
    decide: (call, decision) =>
      act(async () => {
        const { pending, text } = await about(call, 'decisions', decision);
        if (pending.some(({ callId, waitingFor }) => callId === call.callId && waitingFor === 'approver')) {
          const [why] = renderMarkdown(text);
          throw new Error(`Nothing was sent, and it still waits. ${el('p', '', why).textContent}`);
        }
        const now = await latest(call);
        if (decision.decision === 'approve' && now?.status === 'denied' && now.rule) {
          throw new Error(`The rule ${now.rule} refused it in spite of your approval. The last reply says why.`);
        }
        return decision.decision === 'deny' ? 'Denied.' : `Approved. ${call.tool}: ${outcomeOf(now ?? call)}.`;
      }),
    settle: (call, status) => act(() => about(call, 'settlements', { status }).then(() => 'Settled.')),
  };

  return {
    ...onCalls,
    myName,
    /** Here and in `handBack`, `shown` is who had the conversation when the button was drawn. */
    takeOver: (shown: string | undefined) =>
      act(async () => {
        const [me, before] = await Promise.all([myName(), row()]);
        // Two who press at once send the same id, so only the first takes over, and both then read the same holder.
        // It rests on a time, since a user who could foresee the id could use it up with a message.
        const handover = { id: `take-over-${before?.updatedAt}`, to: 'human' };
        if (before?.takenBy === undefined || before.takenBy === shown) await send('handover', handover);
        const holder = await takenBy();
        if (holder !== undefined && holder !== me) throw new Error(`${holder} has just taken this conversation over.`);
        return 'You have taken over. The assistant stays silent until you hand back.';
      }),
    handBack: (shown: string | undefined) =>
      act(async () => {
        const [me, holder] = await Promise.all([myName(), takenBy()]);
        if (holder !== undefined && holder !== shown && holder !== me) {
          throw new Error(`${holder} has just taken this conversation over, so it was not handed back.`);
        }
        await send('handover', { to: 'assistant' });
        return 'The assistant has it again.';
      }),
    reply: (replyId: string, text: string) =>
      act(async () => {
        const [me, holder] = await Promise.all([myName(), takenBy()]);
        await send('notify', { id: replyId, text });
        return holder === undefined || holder === me ? 'Sent.' : `Sent. ${holder} has this conversation.`;
      }),
    markSeen: () => act(() => send('acknowledgements', {}).then(() => 'Marked as seen.')),
    dismissPushes: () =>
      act(async () => {
        const { dismissed } = await send<{ dismissed: number }>('pushes/dismiss', {});
        if (dismissed === 0) throw new Error('It is still being tried, so it cannot be dismissed yet.');
        return 'Dismissed.';
      }),
  };
}
