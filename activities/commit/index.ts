// The last step of a turn: words the reply, checks it, and stores it with the new state in one transaction.
import { afterReply } from '../../protocol/conversation.js';
import type { Activities } from '../../protocol/steps.js';
import { observeTurn } from '../observe.js';
import type { Services } from '../services.js';
import { overtaken, readTurn } from '../step.js';
import { outcomesOf, shownCalls } from '../turn-record.js';
import type { Wording } from '../wording/wording.js';
import { inputsOf } from './ended.js';
import { callsOf, entriesFor, linesOf, shortened, withoutText } from './keep.js';
import { guard, word } from './reply.js';

export function createCommit(services: Services & { wording: Wording }): Activities['commit'] {
  const { store } = services;
  return async (ref, request) => {
    const { opening, records } = await readTurn(store, ref);
    const ended = { ...request, ref, opening, records, outcomes: outcomesOf(records, request.draft.closed) };
    const { input, startedAt } = opening;
    const silent = request.draft.parts.length === 0;

    const worded = await word(services, ended);
    const reply = silent ? worded : await guard(services, ended, worded);
    // What a guardrail blocked or changed must not live on in the record of how it was said.
    const trace = reply.text === worded.text ? records : withoutText(records, reply);
    const at = opening.at + Date.now() - startedAt;
    const kept = shortened(reply);

    const committed = await store.turns.commit({
      ...ref,
      conversation: afterReply(request.conversation, { reply: kept, at, silent }),
      input,
      at: opening.at,
      reply,
      silent,
      trace,
      joined: inputsOf(records)
        .slice(1)
        .map(({ messageId }) => messageId),
      entries: entriesFor({ ...ended, records: trace }, reply),
      lines: linesOf(ended, reply, at),
      calls: callsOf(ended),
      voidCache: input.name === 'notify' || input.name === 'settle',
    });
    if (!committed) throw overtaken();
    const proposed = new Set(shownCalls(records).map(({ callId }) => callId));
    if (!silent)
      observeTurn(reply, { startedAt, newWaits: reply.pending.filter(({ callId }) => proposed.has(callId)) });
    return { reply: kept, at };
  };
}
