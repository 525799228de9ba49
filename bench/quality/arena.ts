// A real Errand on Temporal, whose tools change from one group of cases to the next.
import type { Args } from '../../protocol/reply.js';
import { type Move, respond, says, serve, stage } from '../../test/support/index.js';
import { documentOf, type Operation, toolsOf } from './catalog.js';

export interface Call {
  tool: string;
  args: Args;
}

/** With `liveModel`, that model proposes, and the scripted calls go unused. */
export async function startArena(liveModel?: string, instructions?: string) {
  const { OPENAI_BASE_URL: baseUrl = 'https://api.openai.com/v1', OPENAI_API_KEY: apiKey = 'none' } = process.env;
  const errand = await stage({
    config: { instructions, model: liveModel ? { name: liveModel, baseUrl, apiKey } : {} },
  });
  let move: Move | undefined;
  let result: unknown = {};
  errand.model.script(({ round }) => (round === 0 && move) || says('Noted.'));
  const api = errand.owned(await serve((_request, response) => respond(response, 200, result)));
  return {
    errand,
    /** Says what a figure measures, since a scripted model's score is not accuracy. */
    subject: liveModel ? `model ${liveModel}` : 'the gate, not a model',
    async offer(operations: Operation[]) {
      errand.write('api.json', documentOf(operations));
      await errand.restartWorker(toolsOf(operations, api.url));
    },
    /** Sets what the scripted model proposes in the next turn, and what the API answers. */
    script(calls: Call[], apiResult: unknown = {}) {
      move = calls.length > 0 ? { calls: calls.map(({ tool, args }) => ({ name: tool, args })) } : undefined;
      result = apiResult;
    },
  };
}

export type Arena = Awaited<ReturnType<typeof startArena>>;

/** Whether `expected` and `made` pair off one to one, in any order. */
export function pairOff<Expected>(
  expected: Expected[],
  made: Call[],
  fits: (one: Expected, call: Call) => boolean,
): boolean {
  const [first, ...rest] = expected;
  if (!first) return made.length === 0;
  return made.some((call, n) => fits(first, call) && pairOff(rest, made.toSpliced(n, 1), fits));
}
