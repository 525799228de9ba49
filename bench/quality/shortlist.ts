// Whether the right tool is among the 32 that a model is offered, and what choosing them costs.
import { readCases } from './bfcl-cases.js';
import { catalogOf } from './catalog.js';
import { groupBy, type Row, shareOf } from './data.js';

const LIMIT = 32;
const LARGE_CATALOG = 1000;

async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export async function shortlist(dataFolder: string): Promise<Row[]> {
  const all = await readCases(dataFolder);
  const cases = all.filter(({ answers }) => answers.length > 0);
  // Cases reuse a name for different functions, each of which is a tool of its own here.
  const keyOf = ({ name, description }: { name: string; description: string }) => `${name} ${description}`;
  const distinct = groupBy(
    all.flatMap(({ operations }) => operations),
    keyOf,
  ).map(([first]) => first);
  const nameOf = new Map(distinct.map((operation, n) => [keyOf(operation), `${operation.name}_${n}`]));
  const operations = distinct.map((operation) => ({ ...operation, name: nameOf.get(keyOf(operation)) as string }));

  const catalog = await catalogOf(operations);
  const found: boolean[] = [];
  for (const { query, answers, operations } of cases) {
    const offered = (await catalog.shortlist({ query, keep: [], limit: LIMIT })).map(({ name }) => name);
    const needed = operations.filter(({ name }) => answers.some(({ tool }) => tool === name));
    found.push(needed.every((operation) => offered.includes(nameOf.get(keyOf(operation)) as string)));
  }

  const copies = Array.from({ length: Math.ceil(LARGE_CATALOG / operations.length) }, (_, copy) =>
    distinct.map((operation, n) => ({ ...operation, name: `${operation.name}_${copy * distinct.length + n}` })),
  );
  const large = await catalogOf(copies.flat().slice(0, LARGE_CATALOG));
  const ask = (query: string) => large.shortlist({ query, keep: [], limit: LIMIT });
  const indexing = await cpuMs(() => ask(''));
  const searching = await cpuMs(() => Promise.all(cases.map(({ query }) => ask(query))));
  const longest = cases
    .map(({ query }) => query)
    .join(' ')
    .padEnd(64 * 1024, ' and more');
  const atSize = `at ${LARGE_CATALOG} tools, CPU time`;
  return [
    { data: 'bfcl', measure: `shortlist: recall at ${LIMIT} of ${operations.length} tools`, value: shareOf(found) },
    { data: 'bfcl', measure: `shortlist: mean query ${atSize}`, value: `${(searching / cases.length).toFixed(2)} ms` },
    {
      data: 'bfcl',
      measure: `shortlist: 64 KiB query ${atSize}`,
      value: `${(await cpuMs(() => ask(longest))).toFixed(2)} ms`,
    },
    { data: 'bfcl', measure: `shortlist: indexing, once, ${atSize}`, value: `${indexing.toFixed(0)} ms` },
  ];
}
