// A tool's `run` and `follow`: the arguments that go out, and what is made of the answer.

import type { Args } from '../../protocol/reply.js';
import type { Success, Tool } from '../../protocol/tool.js';
import { hasTooManyValues, objectOf, own, parseJson, toJson } from '../../support/json.js';
import { createYielder } from '../../support/yielder.js';
import { locate, withChild } from '../language/schema/arguments.js';
import { check } from '../language/schema/check.js';
import { complete } from '../language/schema/complete.js';
import { fileNamesIn } from '../language/schema/files.js';
import { type AttemptOptions, attempt } from './attempt.js';
import type { Breaker } from './breaker.js';
import { Failure, tooLarge } from './failure.js';
import type { Operation } from './operation.js';
import type { Projection } from './project.js';
import type { IsRefusal } from './verdict.js';

/** For a read whose API says nothing about caching, where no `cacheTtl` is set. */
const USUAL_REUSE_MS = 30_000;
/** The top-level keys under which APIs say why they refuse. */
const REASON = /^(errors?(_?(code|message|description))?|message|reason)$/i;
/** A poll backs off by itself. Counted with the tool's calls, one job's broken status URL would stop everyone's. */
const NO_BREAKER: Breaker = { admit() {}, record() {} };

export interface RunOptions extends AttemptOptions {
  operation: Operation;
  effect: Tool['effect'];
  /** Whether `settings.cacheTtl` holds as it is, rather than bounding what the API allows. */
  hasFixedTtl: boolean;
  /** The parameters that the override `ask` adds, which are never sent. */
  asked: string[];
  /** The keys down to each bound value, by its path. */
  bound: Map<string, string[]>;
  project?: Projection;
  isRefusal: IsRefusal;
}

export function runnerOf(options: RunOptions): Pick<Tool, 'run' | 'follow' | 'inputOf' | 'project'> {
  const { operation, effect, settings, hasFixedTtl, project } = options;
  const bodyOf = concluder(options);
  const { prepare, follow } = operation;

  const run: Tool['run'] = (args, context, claim) =>
    attempt(options, {
      effect,
      context,
      claim,
      prepare(credentials) {
        if (!prepare) throw new Failure('refused', 'Only another program can run this tool.');
        return prepare({ args: finalArguments(options, args), context, effect, credentials });
      },
      async conclude(answer): Promise<Success> {
        const { freshFor = USUAL_REUSE_MS, ...result } = answer;
        const body = await bodyOf(result);
        // A later attachment can have the same name, and so the same arguments.
        const isKept = result.httpStatus !== 202 && fileNamesIn(operation.parameters(), args).length === 0;
        const reuseFor = isKept ? Math.min(settings.cacheTtl, hasFixedTtl ? Number.POSITIVE_INFINITY : freshFor) : 0;
        return { ...result, reuseFor, body };
      },
    });
  const common = { run, project: (body: string) => projectedOrEmpty(body, project) };
  if (operation.workflow) return { ...common, inputOf };
  if (!follow) return common;

  const polling = { ...options, breaker: NO_BREAKER };
  return {
    ...common,
    follow: (location, context) =>
      attempt(polling, {
        effect: 'read',
        context,
        prepare: () => follow(location),
        async conclude({ freshFor: _, ...answer }) {
          if (hasTooManyValues(answer.body)) throw tooLarge();
          return { ...answer, whole: answer.body, body: await projectedOrEmpty(answer.body, project) };
        },
      }),
  };

  function inputOf(args: Args) {
    try {
      return { input: finalArguments(options, args) };
    } catch (error) {
      if (error instanceof Failure) return { fault: error.fault };
      throw error;
    }
  }
}

/** What is kept of a 2xx answer's body. Throws a `Failure` if the body says no, or a read does not fit its projection. */
export const concluder =
  ({ effect, project, isRefusal }: Pick<RunOptions, 'effect' | 'project' | 'isRefusal'>) =>
  async (answer: Pick<Success, 'body' | 'httpStatus'>): Promise<string> => {
    const { body, httpStatus } = answer;
    const yieldIfDue = createYielder();
    if (await isRefusal(answer)) throw new Failure('invalid', await refusalOf(body, project), { httpStatus });
    if (hasTooManyValues(body)) return effect === 'write' ? '' : Promise.reject(tooLarge());
    // Judging and projecting each parse the body. Timers get their turn between the two.
    await yieldIfDue();
    return effect === 'write' ? projectedOrEmpty(body, project) : projected(body, project);
  };

const projected = async (body: string, project?: Projection) => (project && body !== '' ? project(body) : body);

/** A write that succeeded stays a success, whatever becomes of its result. */
const projectedOrEmpty = (body: string, project?: Projection) => projected(body, project).catch(() => '');

/** A projection is written for a success and would lose the reason, yet what it keeps out must stay out. */
async function refusalOf(body: string, project?: Projection): Promise<string> {
  const reasons = Object.entries(objectOf(parseJson(body))).filter(([key]) => REASON.test(key));
  const shown = project ? `${toJson(Object.fromEntries(reasons))} ${await projectedOrEmpty(body, project)}` : body;
  return `The answer reports a failure: ${shown}`.trim();
}

/** Bound values come straight from the context, so this is the first that a schema sees of them. */
function finalArguments({ operation, bound, asked }: RunOptions, args: Args): Args {
  const schema = operation.parameters();
  const isOwn = ([name]: [string, unknown]) => !bound.has(name) && !asked.includes(name);
  let placed: unknown = Object.fromEntries(Object.entries(args).filter(isOwn));
  const invalid: string[] = [];
  for (const [path, keys] of bound) {
    const given = own(args, path);
    const checked = given === undefined ? undefined : check(locate(schema, path)?.schema ?? {}, given, 'UTC');
    if (checked?.invalid.length !== 0) invalid.push(path);
    placed = withChild(placed, keys, checked?.value);
  }
  const { value, missing } = complete(schema, placed);
  const faulty = [...new Set([...invalid, ...missing.map((keys) => keys.join('.'))])];
  if (faulty.length > 0) throw new Failure('invalid', `Missing or invalid: ${faulty.join(', ')}.`);
  return objectOf(value);
}
