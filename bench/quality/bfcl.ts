// Single messages with known right calls: does the gate let them through, or does a live model make them?
import { isDeepStrictEqual } from 'node:util';
import { type Arena, pairOff, startArena } from './arena.js';
import { accepts, type Case, readCases, rightArguments } from './bfcl-cases.js';
import { groupBy, type Row, shareOf } from './data.js';

/** One result for each right call, which is whether it ran as proposed. */
async function throughGate({ errand, script }: Arena, { id, query, answers }: Case): Promise<boolean[]> {
  const proposed = answers.map(({ tool, accepted }) => ({ tool, args: rightArguments(accepted) }));
  script(proposed);
  const { kind, missing, calls } = await errand.chat().say(query);
  const ran = calls.filter(({ status }) => status === 'ok').map(({ tool, args }) => ({ tool, args }));
  return proposed.map((call) => {
    const passed = ran.some((other) => isDeepStrictEqual(other, call));
    if (!passed) console.error(JSON.stringify({ id, proposed: call, kind, missing, ran }));
    return passed;
  });
}

async function byModel({ errand }: Arena, { id, query, answers }: Case): Promise<boolean[]> {
  const { kind, missing, calls } = await errand.chat().say(query);
  const right =
    kind !== 'error' &&
    pairOff(answers, calls, ({ tool, accepted }, call) => tool === call.tool && accepts(accepted, call.args));
  if (!right) console.error(JSON.stringify({ id, answers, kind, missing, calls }));
  return [right];
}

export async function bfcl(dataFolder: string, liveModel?: string): Promise<Row[]> {
  // Where no call is right, a script has nothing to put to the gate.
  const cases = (await readCases(dataFolder)).filter(({ answers }) => liveModel || answers.length > 0);
  const arena = await startArena(liveModel);
  const results: boolean[] = [];
  try {
    for (const group of groupBy(cases, ({ operations }) => JSON.stringify(operations))) {
      await arena.offer(group[0].operations);
      for (const one of group) results.push(...(await (liveModel ? byModel : throughGate)(arena, one)));
    }
  } finally {
    await arena.errand.stop();
  }
  const measure = liveModel ? 'cases with the right calls' : 'right calls let through unchanged';
  return [{ data: 'bfcl', measure: `${arena.subject}: ${measure}`, value: shareOf(results) }];
}
