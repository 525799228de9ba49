// Judges a result by its body: many APIs refuse, or report a failed job, with a 2xx.
import type { Override } from '../../protocol/config/tools.js';
import type { Followed, Success, Tool } from '../../protocol/tool.js';
import { hasTooManyValues, objectOf, parseExactJson, parseJson } from '../../support/json.js';
import { log } from '../../support/log.js';
import { compileExpression } from '../language/expression.js';
import { Failure, tooLarge } from './failure.js';

type Scope = { result: unknown };
type Test = (body: string) => Promise<boolean>;

/** Rejects with a `Failure` if the result cannot be judged, since nobody then knows what became of a write. */
export type IsRefusal = (result: Pick<Success, 'body' | 'httpStatus'>) => Promise<boolean>;

export async function compileRefusal(tool: string, { failed }: Override): Promise<IsRefusal> {
  if (failed === 'false') return async () => false;
  const test = await compileTest(`overrides.${tool}.failed`, failed);
  return async ({ body, httpStatus }) => {
    // Spares parsing a large result that cannot have either key.
    const maySayNo = httpStatus !== undefined && /"(ok|success)"\s*:\s*false/.test(body);
    if ((maySayNo || test) && hasTooManyValues(body)) throw tooLarge();
    return (maySayNo && saysNo(body)) || ((await test?.(body)) ?? false);
  };
}

function saysNo(body: string): boolean {
  const { ok, success } = objectOf(parseJson(body));
  return ok === false || success === false;
}

export async function compileJobStatus(tool: string, override: Override): Promise<Tool['jobStatus']> {
  const { finish } = override;
  if (finish?.poll === undefined) return undefined;
  const isOk = await compileTest(`overrides.${tool}.finish.ok`, finish.ok);
  const hasFailed = await compileTest(`overrides.${tool}.finish.failed`, finish.failed);
  const isRefusal = await compileRefusal(tool, override);

  async function statusOf({ whole: body, httpStatus }: Followed) {
    if (await hasFailed?.(body)) return 'failed';
    if (isOk) return (await isOk(body)) ? 'ok' : 'running';
    if (httpStatus === 202) return 'running';
    return (await isRefusal({ body, httpStatus })) ? 'failed' : 'ok';
  }
  return (answer) =>
    statusOf(answer).catch((error: Failure) => {
      // A job's first answers may lack what the expression reads. If all do, the call ends `unknown` in time.
      log.warn({ tool }, error.message);
      return 'running';
    });
}

async function compileTest(where: string, source: Override['failed']): Promise<Test | undefined> {
  if (source === undefined) return undefined;
  const evaluate =
    typeof source === 'string' ? await compileExpression(where, source) : async (scope: Scope) => source(scope);
  return async (body) => {
    const verdict = await evaluate({ result: parseExactJson(body) ?? body }).catch((error: unknown) => {
      const detail = `${where} could not be evaluated on the result (${objectOf(error).code ?? objectOf(error).name}).`;
      throw new Failure('invalid', detail, { mayHaveActed: true });
    });
    return verdict === true;
  };
}
