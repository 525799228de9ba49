// A message's `tool`: the catalog narrows to it, and it is called whether or not the model obliges.

import type { Catalog, Tool } from '../../protocol/tool.js';
import type { Proposal } from '../../protocol/transcript.js';
import type { Proposer, Turn } from '../prompt/turn-context.js';
import type { Services } from '../services.js';

const UNSEEN: Turn['stream'] = { text() {}, reasoning() {}, reset() {} };

/** The tool of the chosen name, else those whose names begin with it. `undefined` if the caller chose none. */
export function chosenTools({ tools }: Catalog, { options: { tool } }: Turn): Tool[] | undefined {
  if (!tool) return undefined;
  const matches = tools.filter(({ name }) => name.startsWith(tool.name));
  const exact = matches.find(({ name }) => name === tool.name);
  return exact ? [exact] : matches;
}

/** True until the chosen tool has an outcome, in the turn of the message that chose it. */
export function owesChosenCall(catalog: Catalog, turn: Turn): boolean {
  const chosen = chosenTools(catalog, turn);
  if (!chosen || !turn.message || turn.mustAnswer) return false;
  return !turn.outcomes.some(({ tool }) => chosen.some(({ name }) => name === tool));
}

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
      return calls.length > 0 ? { ...proposal, calls } : { by: 'caller', ending: 'outcomes' };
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
    return { by: 'caller', calls: [{ name: only.name, arguments: JSON.stringify(choice.args ?? {}) }] };
  };
}

const failed = (text: string): Proposal => ({ by: 'caller', ending: 'error', stopReason: 'tool_not_called', text });
