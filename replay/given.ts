// The model and the API as a hand-written turn scripts them.
import { faultOf, httpFailure } from '../activities/tools/failure.js';
import { compileProjection } from '../activities/tools/project.js';
import { concluder } from '../activities/tools/run.js';
import { compileRefusal } from '../activities/tools/verdict.js';
import type { Given } from '../protocol/replay.js';
import type { Success, Tool, ToolResult } from '../protocol/tool.js';
import type { Proposal } from '../protocol/transcript.js';
import { toJson } from '../support/json.js';
import type { Take } from './playback.js';

type Result = Given['results'][number];

/** The next response that no step has had. A step that code answered, such as a plain "yes", takes none. */
export function givenProposal({ turn, askedAt }: Take, step: number): Proposal | undefined {
  askedAt.add(step);
  const response = turn.given?.model[[...askedAt].indexOf(step)];
  const calls = response?.calls?.map(({ tool, args }) => ({ name: tool, arguments: toJson(args) }));
  return response && { by: 'model', text: response.text, calls };
}

/** Nothing if the turn gives no result for this tool. */
export function givenResult(
  { turn, used }: Take,
  tool: Tool,
  { conceal, isFact = false }: { conceal(text: string): Promise<string>; isFact?: boolean },
): Promise<ToolResult> | undefined {
  const results = turn.given?.results.filter((result) => result.tool === tool.name) ?? [];
  const next = results.find((result) => !used.has(result)) ?? results.at(-1);
  // The policy reads its facts twice, and must not use up what the turn's own calls are to get.
  if (next && !isFact) used.add(next);
  return (
    next &&
    asAnswered(tool, next).then(
      async (result) => ({ ...result, body: await conceal(result.body) }),
      async (error: unknown) => {
        const fault = faultOf(error);
        return { ok: false, fault: { ...fault, detail: await conceal(fault.detail), transient: false } };
      },
    )
  );
}

/** It stands for the API's own answer, so `failed` and `project` apply to it. */
async function asAnswered({ name, effect, override }: Tool, { result = '', status }: Result): Promise<Success> {
  const body = typeof result === 'string' ? result : toJson(result);
  if (status >= 300 && !(status === 303 && effect === 'write')) throw httpFailure(status, body);
  const conclude = concluder({
    effect,
    project: override.project ? await compileProjection(name, override.project) : undefined,
    isRefusal: await compileRefusal(name, override),
  });
  return { ok: true, httpStatus: status, body: await conclude({ body, httpStatus: status }), reuseFor: 0 };
}
