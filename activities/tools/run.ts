// One attempt at a call, whatever its source: prepare, claim, send, and clean what came back.
import type { Args } from '../../protocol/reply.js';
import type { CallContext, Fault, Policy, Schema, Tool, ToolResult } from '../../protocol/tool.js';
import { objectOf, own } from '../../support/json.js';
import type { TakeSlot } from '../../support/slots.js';
import { clip } from '../../support/text.js';
import { locate, withChild } from '../language/schema/arguments.js';
import { check } from '../language/schema/check.js';
import { complete } from '../language/schema/complete.js';
import type { Breaker } from './breaker.js';
import type { CredentialSource, Credentials } from './credentials/credentials.js';
import { withDeadline } from './deadline.js';
import { Failure, faultOf, unsent } from './failure.js';
import type { Operation, Send } from './operation.js';
import type { Projection } from './project.js';

const MAX_DETAIL_LENGTH = 1000;

export interface RunOptions {
  operation: Operation;
  effect: Tool['effect'];
  policy: Policy;
  /** The keys down to each bound value, by its path. */
  bound: Map<string, string[]>;
  credentials: CredentialSource;
  takeSlot: TakeSlot;
  breaker: Breaker;
  project?: Projection;
}

export function runnerOf(options: RunOptions): Tool['run'] {
  const { operation, effect, policy, bound, credentials, takeSlot, breaker, project } = options;
  const { timeout } = policy;
  const wantsNewToken = ({ httpStatus }: Fault) => httpStatus === 401 && credentials.refreshes;

  return async (args, context, claim = async () => true) => {
    const used: Credentials[] = [];
    const scrub = (text: string) =>
      used.reduce((clean, each) => each.token?.scrub(clean) ?? clean, credentials.scrub(text));
    /** Runs work that has no effect. Waiting here takes none of the request's own time. */
    const beforeSending = <Value>(work: (signal: AbortSignal) => Promise<Value>) =>
      withDeadline({ timeout, cancel: context.signal }, work).catch((error: unknown) => Promise.reject(unsent(error)));
    const authorize = async (refused?: Credentials) => {
      const current = await credentials.get({ userId: context.userId, refused });
      used.push(current);
      return current;
    };
    const prepare = async (current: Credentials) => {
      if (!operation.prepare) throw new Failure('refused', "Only the caller's own program can run this tool.");
      const final = finalArguments(operation.parameters(), bound, args);
      return [await operation.prepare({ args: final, context, effect, credentials: current }), current] as const;
    };

    let release: (() => void) | undefined;
    try {
      const [send, first] = await beforeSending(async (signal) => {
        release = await takeSlot(signal);
        breaker.admit();
        const current = await authorize();
        // An MCP server can refuse a token already as its session opens.
        return prepare(current).catch(async (error: unknown) =>
          wantsNewToken(faultOf(error)) ? prepare(await authorize(current)) : Promise.reject(error),
        );
      });
      if (!(await claim().catch((error: unknown) => Promise.reject(unsent(error))))) {
        throw new Failure('refused', 'Another attempt has claimed this call.');
      }

      let result = await sendOnce(send, first, context);
      if (!result.ok && wantsNewToken(result.fault)) {
        result = await sendOnce(send, await beforeSending(() => authorize(first)), context);
      }
      if (!result.ok) return { ok: false, fault: finalFault(result.fault, scrub) };
      return { ...result, reuseFor: result.reuseFor ?? policy.cacheTtl, body: await projected(scrub(result.body)) };
    } catch (error) {
      return { ok: false, fault: finalFault(faultOf(error), scrub) };
    } finally {
      release?.();
    }
  };

  async function sendOnce(send: Send, current: Credentials, context: CallContext): Promise<ToolResult> {
    // A claimed write is never aborted by a cancel or a shutdown: its true outcome is worth the wait.
    const cancel = effect === 'read' ? context.signal : undefined;
    const result = await withDeadline({ timeout, cancel }, (signal) => send(current, signal)).catch(
      (error: unknown): ToolResult => ({ ok: false, fault: faultOf(error) }),
    );
    if (!cancel?.aborted) breaker.record(result.ok ? undefined : result.fault);
    return result;
  }

  async function projected(body: string): Promise<string> {
    if (!project || body === '') return body;
    // A write that succeeded stays a success, whatever becomes of its result.
    return project(body).catch((error: unknown) => (effect === 'write' ? '' : Promise.reject(error)));
  }

  function finalFault(fault: Fault, scrub: (text: string) => string): Fault {
    // A 408 is a plain failure, yet no proof that nothing happened.
    const isRepeatable = fault.httpStatus !== 408 || policy.idempotent;
    return {
      ...fault,
      // Scrubbed first: a credential cut in half would no longer be recognised.
      detail: clip(scrub(fault.detail), MAX_DETAIL_LENGTH),
      mayHaveActed: fault.mayHaveActed && effect === 'write',
      transient: fault.transient && isRepeatable,
    };
  }
}

/** Bound values come straight from the context, so this is the first that a schema sees of them. */
function finalArguments(schema: Schema, bound: RunOptions['bound'], args: Args): Args {
  let placed: unknown = Object.fromEntries(Object.entries(args).filter(([name]) => !bound.has(name)));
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
