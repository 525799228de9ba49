// One attempt at a call, whatever its source: prepare, claim, send, and clean what came back.
import type { Args } from '../../protocol/reply.js';
import type { CallContext, Fault, Policy, Success, Tool } from '../../protocol/tool.js';
import { objectOf, own, parseJson, toJson } from '../../support/json.js';
import type { TakeSlot } from '../../support/slots.js';
import { clip } from '../../support/text.js';
import { locate, withChild } from '../language/schema/arguments.js';
import { check } from '../language/schema/check.js';
import { complete } from '../language/schema/complete.js';
import type { Breaker } from './breaker.js';
import type { CredentialSource, Credentials } from './credentials/credentials.js';
import { withDeadline } from './deadline.js';
import { Failure, faultOf, unsent } from './failure.js';
import type { Answer, Operation, Send } from './operation.js';
import type { Projection } from './project.js';
import type { IsRefusal } from './verdict.js';

const MAX_DETAIL_LENGTH = 1000;
const MAX_NOTE_LENGTH = 2000;
/** For a read whose API says nothing about caching, where no `cacheTtl` is set. */
const USUAL_REUSE_MS = 30_000;
/** The top-level keys under which APIs say why they refuse. */
const REASON = /^(errors?(_?(code|message|description))?|message|reason)$/i;

export interface RunOptions {
  operation: Operation;
  effect: Tool['effect'];
  policy: Policy;
  /** Whether `policy.cacheTtl` holds as it is, rather than bounding what the API allows. */
  hasFixedTtl: boolean;
  /** The parameters that the override `ask` adds, which are never sent. */
  asked: string[];
  /** The keys down to each bound value, by its path. */
  bound: Map<string, string[]>;
  credentials: CredentialSource;
  takeSlot: TakeSlot;
  breaker: Breaker;
  project?: Projection;
  isRefusal: IsRefusal;
}

interface Exchange<Result> {
  effect: Tool['effect'];
  context: CallContext;
  claim?(): Promise<boolean>;
  prepare(credentials: Credentials): Send | Promise<Send>;
  /** Is given the answer with its credentials removed. */
  conclude(answer: Answer): Promise<Result>;
}

export function runnerOf(options: RunOptions): Pick<Tool, 'run' | 'follow'> {
  const { operation, effect, policy, hasFixedTtl, project, isRefusal } = options;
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
        const { freshFor = USUAL_REUSE_MS, noStore, retryAfterMs: _, ...result } = answer;
        const { body, httpStatus } = result;
        if (await isRefusal(result)) throw new Failure('invalid', await refusalOf(body), { httpStatus });
        const isKept = !noStore && httpStatus !== 202;
        const reuseFor = isKept ? Math.min(policy.cacheTtl, hasFixedTtl ? Number.POSITIVE_INFINITY : freshFor) : 0;
        return { ...result, reuseFor, body: await (effect === 'write' ? projectedOrEmpty(body) : projected(body)) };
      },
    });
  if (!follow) return { run };

  return {
    run,
    follow: (location, context) =>
      attempt(options, {
        effect: 'read',
        context,
        prepare: () => follow(location),
        async conclude({ freshFor: _, noStore: __, ...answer }) {
          return { ...answer, whole: answer.body, body: await projectedOrEmpty(answer.body) };
        },
      }),
  };

  async function projected(body: string): Promise<string> {
    return project && body !== '' ? project(body) : body;
  }

  /** A write that succeeded stays a success, whatever becomes of its result. */
  function projectedOrEmpty(body: string): Promise<string> {
    return projected(body).catch(() => '');
  }

  /** A projection is written for a success and would lose the reason, yet what it keeps out must stay out. */
  async function refusalOf(body: string): Promise<string> {
    const reasons = Object.entries(objectOf(parseJson(body))).filter(([key]) => REASON.test(key));
    const shown = project ? `${toJson(Object.fromEntries(reasons))} ${await projectedOrEmpty(body)}` : body;
    return `The answer reports a failure: ${shown}`.trim();
  }
}

async function attempt<Result>(
  { policy, credentials, takeSlot, breaker }: RunOptions,
  { effect, context, claim = async () => true, prepare, conclude }: Exchange<Result>,
): Promise<Result | { ok: false; fault: Fault }> {
  const { timeout } = policy;
  const used: Credentials[] = [];
  const scrub = (text: string) =>
    used.reduce((clean, each) => each.token?.scrub(clean) ?? clean, credentials.scrub(text));
  const wantsNewToken = (error: unknown) => faultOf(error).httpStatus === 401 && credentials.refreshes;
  /** Runs work that has no effect. Waiting here takes none of the request's own time. */
  const beforeSending = <Value>(work: (signal: AbortSignal) => Promise<Value>) =>
    withDeadline({ timeout, cancel: context.signal }, work).catch((error: unknown) => Promise.reject(unsent(error)));
  const authorize = async (refused?: Credentials) => {
    const current = await credentials.get({ userId: context.userId, refused });
    used.push(current);
    return current;
  };
  const prepareWith = async (current: Credentials) => [await prepare(current), current] as const;

  async function sendOnce(send: Send, current: Credentials): Promise<Answer> {
    // A claimed write is never aborted by a cancel or a shutdown: its true outcome is worth the wait.
    const cancel = effect === 'read' ? context.signal : undefined;
    let fault: Fault | undefined;
    try {
      return await withDeadline({ timeout, cancel }, (signal) => send(current, signal));
    } catch (error) {
      fault = faultOf(error);
      throw error;
    } finally {
      if (!cancel?.aborted) breaker.record(fault);
    }
  }

  let release: (() => void) | undefined;
  try {
    const [send, first] = await beforeSending(async (signal) => {
      release = await takeSlot(signal);
      breaker.admit();
      const current = await authorize();
      // An MCP server can refuse a token already as its session opens.
      return prepareWith(current).catch(async (error: unknown) =>
        wantsNewToken(error) ? prepareWith(await authorize(current)) : Promise.reject(error),
      );
    });
    if (!(await claim().catch((error: unknown) => Promise.reject(unsent(error))))) {
      throw new Failure('refused', 'Another attempt has claimed this call.');
    }
    const { body, note, location, ...answer } = await sendOnce(send, first).catch(async (error: unknown) =>
      wantsNewToken(error) ? sendOnce(send, await beforeSending(() => authorize(first))) : Promise.reject(error),
    );
    return await conclude({
      ...answer,
      body: scrub(body),
      ...(note && { note: clip(scrub(note), MAX_NOTE_LENGTH) }),
      ...(location && { location: scrub(location) }),
    });
  } catch (error) {
    const fault = faultOf(error);
    // A 408 is a plain failure, yet no proof that nothing happened.
    const isRepeatable = fault.httpStatus !== 408 || effect === 'read' || policy.idempotent;
    return {
      ok: false,
      fault: {
        ...fault,
        // Scrubbed first: a credential cut in half would no longer be recognised.
        detail: clip(scrub(fault.detail), MAX_DETAIL_LENGTH),
        mayHaveActed: fault.mayHaveActed && effect === 'write',
        transient: fault.transient && isRepeatable,
      },
    };
  } finally {
    release?.();
  }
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
