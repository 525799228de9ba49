// A message's `tool`: the catalog narrows to it, and it is called whether or not the model obliges.

import type { Proposal } from '../../protocol/transcript.js';
import { chosenTools, owesChosenCall } from '../prompt/offer-tools.js';
import type { TurnContext } from '../prompt/turn-context.js';
import type { Services } from '../services.js';
import type { Proposer } from './proposer.js';

const UNSEEN: TurnContext['stream'] = { text() {}, reasoning() {}, reset() {} };

export function withChosenTool({ catalog }: Pick<Services, 'catalog'>, proposer: Proposer): Proposer {
  return async (turn) => {
    const choice = turn.options.tool;
    const chosen = chosenTools(catalog, turn);
    if (!choice || !chosen) return proposer(turn);
    const isChosen = (call: { name: string }) => chosen.some(({ name }) => name === call.name);

    if (!owesChosenCall(catalog, turn)) {
      const proposal = await proposer(turn);
      if (!proposal?.calls) return proposal;
      const calls = proposal.calls.filter((call) => isChosen(call) || catalog.find(call.name)?.kind === 'builtin');
      return calls.length > 0 ? { ...proposal, calls } : { by: 'caller', told: proposal.told, ending: 'outcomes' };
    }

    const [only, ...others] = chosen;
    if (!only) return failed(`No tool is called "${choice.name}", or has a name that begins so.`);
    // Whatever is said in place of the call is thrown away.
    const proposal = await proposer({ ...turn, stream: UNSEEN });
    const calls = proposal?.calls?.filter(isChosen) ?? [];
    // Rules only guess at values, so the caller's own come first.
    const isGuess = proposal?.by === 'rules' && choice.args !== undefined && others.length === 0 && !choice.strict;
    if (proposal && calls.length > 0 && !isGuess) return { ...proposal, calls, answer: undefined };
    if (proposal?.ending === 'blocked' || proposal?.ending === 'error' || proposal?.stopReason === 'refusal') {
      return proposal;
    }
    if (choice.strict) return failed(`The model did not call the tool "${choice.name}".`);
    if (others.length > 0)
      return failed(`The model called none of the ${chosen.length} tools that begin with "${choice.name}".`);
    return {
      by: 'caller',
      told: proposal?.told,
      calls: [{ name: only.name, arguments: JSON.stringify(choice.args ?? {}) }],
    };
  };
}

const failed = (text: string): Proposal => ({ by: 'caller', ending: 'error', stopReason: 'tool_not_called', text });
