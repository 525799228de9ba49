// Which tools of a large catalog the model is offered, and the tool with which it finds the others.

import type { Config } from '../../protocol/config/index.js';
import { besideMain } from '../../protocol/config/model.js';
import type { Tool } from '../../protocol/tool.js';
import { edgesOf, type Index } from '../language/search/lexical.js';
import { searchLoosely } from '../language/search/loose.js';
import { wordsOf } from '../language/search/terms.js';
import { type Sought, toolIndexOf } from '../language/search/tool-index.js';
import { builtinTool } from '../tools/builtin.js';

/** Errand's own among them. */
export const MAX_TOOLS = 32;
/** With every feature on, Errand has seven tools of its own besides `search_tools`. */
const MAX_TOOLS_OFFERED_WHOLE = MAX_TOOLS - 7;
const SEARCH_RESULTS = 8;
const MAX_DESCRIPTION_LENGTH = 300;
/** How many places each reading of a request gets, for each that the whole of it gets. */
const PLACES = { whole: 1, meaning: 1, lastSentence: 0.5, otherWords: 0.25, lastReply: 0.25 };
const MAX_RANKED = 64;
/** A list that lacks one of this many best matches is replaced. For the others, the model can search. */
const NEEDED_MATCHES = 3;
const SENTENCE_END = /[.?!]\s|\n/;

export interface Shortlist {
  /**
   * At most `limit` tools, in catalog order: those named in `keep`, then the best matches for `query`. The list that was
   * offered `before` stands while it has those of `keep` and the very best matches.
   */
  shortlist(options: Sought & { keep: string[]; before?: string[]; limit: number }): Promise<Tool[]>;
  searchTool?: Tool;
}

const shortlists = new WeakMap<readonly Tool[], Shortlist>();

/** One for each catalog, so that its tools are embedded once. */
export function shortlistOf(config: Config, tools: readonly Tool[]): Shortlist {
  const found = shortlists.get(tools) ?? createShortlist(config, tools);
  shortlists.set(tools, found);
  return found;
}

type Rankings = Partial<Record<keyof typeof PLACES, Tool[]>>;
type Ranker = (sought: Sought) => Promise<Rankings>;

/** The rankings take turns, so that a tool which only one of them finds is not outvoted. */
function fuse(rankings: Rankings): Tool[] {
  const turns = Object.entries(PLACES).flatMap(([reading, places]) =>
    (rankings[reading as keyof typeof PLACES] ?? [])
      .slice(0, MAX_RANKED)
      .map((tool, n) => ({ tool, at: (n + 1) / places })),
  );
  return [...new Set(turns.sort((a, b) => a.at - b.at).map(({ tool }) => tool))];
}

/** A message that matches nothing, such as "yes, please", can only mean the tool that the last reply spoke of. */
function neededOf({ lastReply = [], ...ofMessage }: Rankings): Tool[] {
  const best = fuse(ofMessage).slice(0, NEEDED_MATCHES);
  return best.length > 0 ? best : lastReply.slice(0, 1);
}

function rankByWords(index: Index<Tool>, query: string, after: string): Rankings {
  const { best, inOtherWords } = searchLoosely(index, query);
  // After a long preamble, the request is mostly at the end.
  const sentences = query.split(SENTENCE_END).filter((sentence) => wordsOf(sentence).length > 0);
  return {
    whole: best,
    otherWords: inOtherWords,
    lastSentence: sentences.length > 1 ? searchLoosely(index, sentences.at(-1) ?? '').best : [],
    lastReply: index.search(after).map(({ item }) => item),
  };
}

function rankerFor({ embeddings, model }: Config, tools: readonly Tool[]): Ranker {
  let byMeaning: Promise<(sought: Sought) => Promise<Tool[]>> | undefined;
  return async ({ query, after = '', signal }) => {
    byMeaning ??=
      embeddings &&
      import('./embeddings.js').then(({ rankByMeaning }) => rankByMeaning(besideMain(embeddings, model), tools));
    const byWords = rankByWords(toolIndexOf(tools), edgesOf(query), after);
    return { ...byWords, meaning: await (await byMeaning)?.({ query, signal }) };
  };
}

function searchToolFor(rank: Ranker): Tool {
  return builtinTool({
    name: 'search_tools',
    description:
      'Only some of the tools are offered. If none of them fits, search all of them here; those found can then be ' +
      "called. Use keywords in the language of the tools' names and descriptions, whatever language the user writes.",
    parameters: {
      type: 'object',
      properties: { query: { type: 'string', description: 'Keywords for what the tool should do' } },
      required: ['query'],
    },
    async run({ query }, { signal }) {
      const found = fuse(await rank({ query: String(query), signal })).slice(0, SEARCH_RESULTS);
      return JSON.stringify({
        tools: found.map(({ name, description }) => ({
          name,
          description: description.slice(0, MAX_DESCRIPTION_LENGTH),
        })),
      });
    },
  });
}

export function createShortlist(config: Config, tools: readonly Tool[]): Shortlist {
  const rank = rankerFor(config, tools);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return {
    async shortlist({ keep, before, limit, ...sought }) {
      if (tools.length <= limit) return [...tools];
      const kept = keep.flatMap((name) => byName.get(name) ?? []);
      const rankings = await rank(sought);
      const standing = (before ?? []).flatMap((name) => byName.get(name) ?? []);
      const suffices = [...kept, ...neededOf(rankings)].every((tool) => standing.includes(tool));
      if (suffices && standing.length > 0 && standing.length <= limit) return standing;
      // Places that nothing matches go to the catalog's first tools, so that small talk is always offered the same list.
      const wanted = new Set([...kept, ...fuse(rankings), ...tools.slice(0, limit)]);
      const chosen = new Set([...wanted].slice(0, limit));
      return tools.filter((tool) => chosen.has(tool));
    },
    searchTool: tools.length > MAX_TOOLS_OFFERED_WHOLE ? searchToolFor(rank) : undefined,
  };
}
