// How often the rules choose the labelled tool, and refuse what no tool serves.
import { doubtsAmong, routesFor } from '../../activities/proposers/offline/route.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import type { Catalog } from '../../protocol/tool.js';
import { parseConfig } from '../../support/load-config.js';
import { catalogOf } from './catalog.js';
import { type Row, readLines, shareOf } from './data.js';

interface Query {
  query: string;
  expected: string | null;
}

const SPEAKER = { now: 0, timeZone: 'UTC', language: 'en' };

function score(data: string, { tools }: Catalog, queries: Query[]): Row[] {
  const outcomes = queries.map(({ query, expected }) => {
    const routes = routesFor(tools, query, SPEAKER);
    const offered = doubtsAmong(routes)?.map(({ name }) => name);
    return { expected, offered, chosen: offered ? undefined : routes[0]?.tool.name };
  });
  const share = (inScope: boolean, holds: (outcome: (typeof outcomes)[number]) => boolean) =>
    shareOf(outcomes.filter(({ expected }) => Boolean(expected) === inScope).map(holds));
  return Object.entries({
    'routed right': share(true, ({ chosen, expected }) => chosen === expected),
    'right tool among the buttons': share(true, ({ offered, expected }) => offered?.includes(expected ?? '') ?? false),
    'routed wrong': share(true, ({ chosen, expected }) => chosen !== undefined && chosen !== expected),
    'out of scope refused': share(false, ({ chosen, offered }) => !chosen && !offered),
    'out of scope sent to a tool': share(false, ({ chosen }) => chosen !== undefined),
  }).map(([measure, value]) => ({ data, measure: `rules: ${measure}`, value }));
}

export async function buerokratt(dataFolder: string): Promise<Row[]> {
  const catalog = await loadCatalog(
    parseConfig({ tools: [{ endpoints: 'buerokratt/test-endpoints.json' }] }, dataFolder),
  );
  return score('buerokratt', catalog, await readLines(dataFolder, 'buerokratt/queries.jsonl'));
}

export async function clinc(dataFolder: string): Promise<Row[]> {
  const intents = await readLines<{ intent: string; examples: string[] }>(dataFolder, 'clinc/intents.jsonl');
  const queries = await readLines<{ query: string; intent: string | null }>(dataFolder, 'clinc/queries.jsonl');
  const labelled = queries.map(({ query, intent }) => ({ query, expected: intent }));
  const described = intents.map(({ intent, examples }) => ({ name: intent, description: examples.join('. ') }));
  const taught = intents.map(({ intent, examples }) => ({ name: intent, description: intent, examples }));
  return [
    ...score('clinc', await catalogOf(described), labelled),
    ...score('clinc, as `examples`', await catalogOf(taught), labelled),
  ];
}
