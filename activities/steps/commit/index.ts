// The last step of a turn: words the reply, checks it, and stores it with the new state in one transaction.

import { afterReply, newConversation } from '../../../protocol/conversation.js';
import { inputsOf } from '../../../protocol/records.js';
import type { Activities } from '../../../protocol/steps.js';
import { outcomesOf } from '../../calls/outcomes.js';
import { shownReply, withShownSummaries } from '../../private/show.js';
import { checksOutput } from '../../services.js';
import { observeTurn } from '../observe.js';
import { readTurn, staleTurn } from '../step.js';
import { attentionIn } from './attention.js';
import type { Committing } from './ended.js';
import { entriesFor, withCheckedText } from './entries.js';
import { callsOf, linesOf, shortened, voidsCache } from './keep.js';
import { replyForModel, replyTo } from './reply.js';
import { talliesOf } from './tallies.js';
import { withTrueWrites } from './true-writes.js';

export function createCommit(services: Committing): Activities['commit'] {
  const { store, checks } = services;
  return async (ref, request) => {
    const { opening, records } = await readTurn(store, ref);
    const draft = await withTrueWrites(store, request.draft);
    const isSpoken = draft.parts.some(({ say }) => say === 'text');
    const ended = { ...request, draft, ref, opening, records, outcomes: outcomesOf(records, draft.closed, isSpoken) };
    const { input, startedAt } = opening;
    const silent = request.draft.parts.length === 0;

    const worded = await replyTo(services, ended);
    const show = await services.privacy?.shower(ref.conversationId);
    const reply = show ? shownReply(worded, show) : worded;
    const conversation = show
      ? { ...request.conversation, waits: withShownSummaries(request.conversation.waits, show) }
      : request.conversation;
    const trace = checksOutput(checks) ? withCheckedText(records, worded) : records;
    const at = opening.at + Date.now() - startedAt;
    const kept = shortened(reply);

    const { conversation: before = newConversation() } = await store.conversations.look(ref.conversationId);
    const after = afterReply(conversation, { reply: kept, at, silent });

    const committed = await store.turns.commit({
      ...ref,
      conversation: after,
      input,
      at: opening.at,
      reply,
      silent,
      trace,
      joined: inputsOf(records)
        .slice(1)
        .map(({ messageId }) => messageId),
      entries: entriesFor({ ...ended, records: trace }, await replyForModel(services, ended, worded)),
      lines: linesOf(ended, reply, at),
      calls: callsOf(ended),
      voidCache: voidsCache(ended),
      tallies: talliesOf(before, ended, { reply, at }),
      ...attentionIn(services, before, { ...ended, conversation: after }),
    });
    if (!committed) throw staleTurn();
    const newWaits = reply.pending.filter(({ callId }) => draft.newWaits.includes(callId));
    if (!silent) observeTurn(reply, { assistant: ref.assistant, startedAt, newWaits, outcomes: ended.outcomes });
    // The Temporal UI shows keys in this order, and cuts a long result short.
    const { text, ...rest } = kept;
    return { reply: { text, ...rest }, at };
  };
}
