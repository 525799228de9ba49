// Which tools of a large catalog the model is offered, and the tool with which it finds the others.

import type { Config } from '../../protocol/config/index.js';
import { besideMain } from '../../protocol/config/model.js';
import { builtinTool } from '../tools/builtin.js';
import type { Catalog, Tool } from '../tools/tool.js';
import { toolIndexOf } from './tool-index.js';

/** A request holds 32 tools, Errand's own among them. */
const MAX_TOOLS_OFFERED_WHOLE = 26;
const SEARCH_RESULTS = 8;
const MAX_DESCRIPTION_LENGTH = 300;
/** In reciprocal rank fusion, the larger this is, the less a first place counts over a tenth. */
const FUSION_OFFSET = 20;

type Ranker = (query: string, signal?: AbortSignal) => Promise<Tool[]>;

function fuse(rankings: Tool[][]): Tool[] {
  const scores = new Map<Tool, number>();
  for (const ranking of rankings) {
    for (const [rank, tool] of ranking.entries())
      scores.set(tool, (scores.get(tool) ?? 0) + 1 / (FUSION_OFFSET + rank));
  }
  return [...scores].sort(([, a], [, b]) => b - a).map(([tool]) => tool);
}

function rankerFor({ embeddings, model }: Config, tools: readonly Tool[]): Ranker {
  let byMeaning: Promise<Ranker> | undefined;
  return async (query, signal) => {
    const hits = toolIndexOf(tools).search(query);
    const byWords = hits.map(({ item }) => item);
    if (!embeddings) return byWords;
    byMeaning ??= import('./embeddings.js').then(({ rankByMeaning }) =>
      rankByMeaning(besideMain(embeddings, model), tools),
    );
    return fuse([byWords, await (await byMeaning)(query, signal)]);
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
      const found = (await rank(String(query), signal)).slice(0, SEARCH_RESULTS);
      return JSON.stringify({
        tools: found.map(({ name, description }) => ({
          name,
          description: description.slice(0, MAX_DESCRIPTION_LENGTH),
        })),
      });
    },
  });
}

export function createShortlist(
  config: Config,
  tools: readonly Tool[],
): { shortlist: Catalog['shortlist']; searchTool?: Tool } {
  const rank = rankerFor(config, tools);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return {
    async shortlist({ query, keep, limit, signal }) {
      if (tools.length <= limit) return [...tools];
      const chosen = new Set<Tool>();
      // Places that nothing matches go to the catalog's first tools, so that small talk is always offered the same list.
      for (const candidates of [keep.flatMap((name) => byName.get(name) ?? []), await rank(query, signal), tools]) {
        for (const tool of candidates) if (chosen.size < limit) chosen.add(tool);
      }
      return tools.filter((tool) => chosen.has(tool));
    },
    searchTool: tools.length > MAX_TOOLS_OFFERED_WHOLE ? searchToolFor(rank) : undefined,
  };
}
