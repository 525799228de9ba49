// What becomes of a message that no tool serves: a quoted passage, the team's own service, or the standard phrase.

import type { Proposal } from '../../protocol/transcript.js';
import { isAbout } from '../language/search/on-topic.js';
import { toolIndexOf } from '../language/search/tool-index.js';
import { KNOWLEDGE_TOOL, type Knowledge, quote } from '../prompt/knowledge/index.js';
import type { TurnContext } from '../prompt/turn-context.js';
import type { Services } from '../services.js';
import { askFallbackService } from './fallback-service.js';
import type { Proposer } from './proposer.js';

type Sources = Services & { knowledge?: Knowledge };

/** Nobody checks a quoted passage, so it must account for much of the question. */
const MIN_QUOTE_COVERAGE = 0.4;
const RECENT_RESULTS = 5;

/** Keeps back what a model streams until its answer is known to be on topic. */
function holdBack(stream: TurnContext['stream']) {
  const held: (() => void)[] = [];
  return {
    stream: {
      text: (delta: string) => void held.push(() => stream.text(delta)),
      reasoning: (delta: string) => void held.push(() => stream.reasoning(delta)),
      reset: () => void held.push(() => stream.reset()),
    },
    release() {
      for (const send of held) send();
    },
  };
}

/** All that a model may talk about without calling a tool. */
function materialOf({ catalog, knowledge }: Sources, turn: TurnContext, question: string): string {
  const { tasks, waits, lastCalls } = turn.conversation;
  const tools = [...tasks, ...waits, ...lastCalls].flatMap(({ tool }) => catalog.find(tool) ?? []);
  const results = turn.past.turns.flatMap(({ entries }) => entries).filter(({ role }) => role === 'tool');
  return [
    ...tools.map(({ name, description }) => `${name} ${description}`),
    ...tasks.flatMap(({ missing, collectedParams }) => [...missing, JSON.stringify(collectedParams)]),
    ...waits.map(({ args }) => JSON.stringify(args)),
    ...results.slice(-RECENT_RESULTS).map(({ text }) => text),
    ...turn.outcomes.filter(({ tool }) => tool === KNOWLEDGE_TOOL).map(({ view }) => view),
    ...(knowledge?.search(question) ?? []).map(({ item }) => quote(item)),
  ].join('\n');
}

/** Turns a model's off-topic answer into a `fallback`. */
function withinScope(sources: Sources, proposer: Proposer): Proposer {
  return async (turn) => {
    const question = turn.message?.text;
    // A search is no sign that anything served: the model may have found nothing, and answered from what it knows.
    const served = turn.outcomes.some(({ tool, builtin }) => !builtin || !tool.startsWith('search_'));
    if (question === undefined || served || turn.options.outputSchema) return proposer(turn);

    const { stream, release } = holdBack(turn.stream);
    const proposal = await proposer({ ...turn, stream });
    const isFree = proposal?.by === 'model' && !proposal.calls?.length && !proposal.ending;
    if (isFree && !isAbout(materialOf(sources, turn, question), { question, answer: proposal.text ?? '' })) {
      return { by: 'model', model: proposal.model, told: proposal.told, ending: 'fallback' };
    }
    release();
    return proposal;
  };
}

/** The passage that answers `question`, if the rules found no tool, or found no value and a worse match than it. */
function quoteFor({ catalog, knowledge }: Sources, { by, text, calls, ending }: Proposal, question: string) {
  if (!knowledge || by !== 'rules' || (text && ending !== 'question') || ending === 'outcomes') return undefined;
  const wanted = calls?.filter(({ name }) => !catalog.find(name)?.control);
  if (wanted?.some((call) => call.arguments !== '{}' || call.hints)) return undefined;
  const rival = calls || ending === 'question' ? (toolIndexOf(catalog.tools).search(question)[0]?.coverage ?? 0) : 0;
  const hit = knowledge
    .search(question)
    .find(({ coverage }) => coverage >= MIN_QUOTE_COVERAGE && coverage > rival + 0.1);
  return hit && quote(hit.item);
}

export function whenNoToolServes(sources: Sources, proposer: Proposer): Proposer {
  const { scope, fallback } = sources.config;
  // A team that has a service for other questions wants its answers to them, not the model's.
  const propose = scope === 'tools' || fallback ? withinScope(sources, proposer) : proposer;
  return async (turn) => {
    const proposal = await propose(turn);
    if (!proposal || !turn.message?.text.trim()) return proposal;
    const passage = quoteFor(sources, proposal, turn.message.text);
    if (passage) return { by: 'rules', text: passage };
    if (!fallback || proposal.ending !== 'fallback' || proposal.text) return proposal;
    const text = await askFallbackService(fallback, turn);
    return text ? { ...proposal, text, buttons: undefined } : proposal;
  };
}
