// Whether the right tool is among the 32 that a model is offered, and what choosing them costs.

import { shortlistOf } from '../../activities/prompt/shortlist.js';
import { parseConfig } from '../../support/load-config.js';
import { readCases } from './bfcl-cases.js';
import { catalogOf, type Operation } from './catalog.js';
import { groupBy, type Row, readLines, shareOf } from './data.js';
import { readDialogues } from './sgd-dialogues.js';

const DEFAULTS = parseConfig({}, '.');
const LIMIT = 32;
const LARGE_CATALOG = 1000;
/** The ranking was tuned on the dialogues before this one. */
const FIRST_UNSEEN_DIALOGUE = 200;
/** `bfcl` has its own versions of many `sgd` intents, under names like this. */
const SGD_NAME = /^[A-Za-z]+_\d_/;

interface Request {
  query: string;
  after?: string;
  needed: string[];
}

async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function recall(data: string, operations: Operation[], requests: Request[]): Promise<Row> {
  const catalog = await catalogOf(operations);
  const found: boolean[] = [];
  for (const { needed, ...request } of requests) {
    const offered = (await shortlistOf(DEFAULTS, catalog.tools).shortlist({ ...request, keep: [], limit: LIMIT })).map(
      ({ name }) => name,
    );
    found.push(needed.every((name) => offered.includes(name)));
  }
  return { data, measure: `shortlist: recall at ${LIMIT} of ${operations.length} tools`, value: shareOf(found) };
}

async function times(operations: Operation[], queries: string[]): Promise<Row[]> {
  const many = Array.from({ length: LARGE_CATALOG }, (_, n) => operations[n % operations.length] as Operation);
  const large = await catalogOf(many.map((operation, n) => ({ ...operation, name: `${operation.name}_${n}` })));
  const ask = (query: string) => shortlistOf(DEFAULTS, large.tools).shortlist({ query, keep: [], limit: LIMIT });
  const longest = queries.join(' ').padEnd(64 * 1024, ' and more');
  const mean = async (asked: string[]) => (await cpuMs(() => Promise.all(asked.map(ask)))) / asked.length;
  const figures = {
    'indexing, once,': await cpuMs(() => ask('thesaurus')),
    'mean query in a new process': await mean(queries),
    'mean query, its words seen before,': await mean(queries),
    '64 KiB query': await mean(Array(20).fill(longest)),
  };
  return Object.entries(figures).map(([what, ms]) => ({
    data: 'bfcl',
    measure: `shortlist: ${what} at ${LARGE_CATALOG} tools, CPU time`,
    value: `${ms.toFixed(1)} ms`,
  }));
}

async function readBfcl(dataFolder: string) {
  const cases = await readCases(dataFolder);
  // Cases reuse a name for different functions, each of which is a tool of its own here.
  const keyOf = ({ name, description }: Operation) => `${name} ${description}`;
  const distinct = groupBy(
    cases.flatMap(({ operations }) => operations),
    keyOf,
  ).map(([first]) => first);
  const names = new Map(distinct.map((operation, n) => [keyOf(operation), `${operation.name}_${n}`]));
  const nameOf = (operation: Operation) => names.get(keyOf(operation)) as string;
  const requests = cases.map(({ query, answers, operations }) => ({
    query,
    needed: operations.filter(({ name }) => answers.some(({ tool }) => tool === name)).map(nameOf),
  }));
  return {
    operations: distinct.map((operation) => ({ ...operation, name: nameOf(operation) })),
    requests: requests.filter(({ needed }) => needed.length > 0),
  };
}

/** Each intent, from the turn in which a dialogue first pursues it, and the reply before that. */
async function sgdRecall(dataFolder: string, others: Operation[]): Promise<Row> {
  const dialogues = await readDialogues(dataFolder);
  const intents = new Set(dialogues.flatMap(({ intents }) => intents));
  const requests = dialogues.slice(FIRST_UNSEEN_DIALOGUE).flatMap(({ exchanges }) => {
    const wants = exchanges.flatMap(({ text, wanted }, n) =>
      wanted ? { query: text, after: exchanges[n - 1]?.response, needed: [wanted.intent.name] } : [],
    );
    return groupBy(wants, ({ needed }) => String(needed)).map(([first]) => first);
  });
  return recall('sgd', [...others.filter(({ name }) => !SGD_NAME.test(name)), ...intents], requests);
}

/** Each intent is a tool with a name and nothing else. */
async function clincRecall(dataFolder: string, others: Operation[]): Promise<Row> {
  const lines = await readLines<{ query: string; intent: string | null }>(dataFolder, 'clinc/queries.jsonl');
  const requests = lines.flatMap(({ query, intent }) => (intent ? { query, needed: [intent] } : []));
  const intents = new Set(requests.flatMap(({ needed }) => needed));
  return recall('clinc', [...others, ...[...intents].map((name) => ({ name, description: '' }))], requests);
}

export async function shortlist(dataFolder: string): Promise<Row[]> {
  const { operations, requests } = await readBfcl(dataFolder);
  const queries = requests.map(({ query }) => query);
  return [
    // First, while no word has been looked up.
    ...(await times(operations, queries)),
    await recall('bfcl', operations, requests),
    await sgdRecall(dataFolder, operations),
    await clincRecall(dataFolder, operations),
  ];
}
