// What reads and writes share: the last checks before a call, and what is made of its result.
import type { FaultKind } from '../../protocol/call.js';
import type { CheckContext } from '../../protocol/checks.js';
import type { Args, CallStatus } from '../../protocol/reply.js';
import type { ExecuteRequest, StepRef } from '../../protocol/steps.js';
import type { CallContext, Fault, Tool } from '../../protocol/tool.js';
import type { CallRecord, CallWithBody } from '../../store/store.js';
import { TryAgain } from '../../support/try-again.js';
import type { Services } from '../services.js';
import { withBound } from './bind.js';

/** An API that asks for a longer pause than this has failed, as far as a waiting user is concerned. */
const MAX_RETRY_AFTER_MS = 10_000;

export interface Attempt extends Services {
  ref: StepRef;
  running: { attempt: number; signal: AbortSignal; stopped(): string | undefined };
  /** Throws if another run has ended this turn, or the conversation has been forgotten. */
  requireTurn(): Promise<unknown>;
  call: ExecuteRequest['call'];
  context: CallContext & CheckContext;
  /** The call as the store knows it, before it has an outcome. */
  record: CallRecord;
}

export type Ending = { status: CallStatus } & Partial<
  Pick<CallWithBody, 'fault' | 'httpStatus' | 'body' | 'cached' | 'at' | 'freshUntil'>
>;

export const refused = (status: CallStatus, fault: FaultKind, body: string): Ending => ({ status, fault, body });

export const failed = (status: CallStatus, { kind, httpStatus, detail, skipped }: Fault): Ending => ({
  status: skipped ? 'skipped' : status,
  fault: kind,
  httpStatus,
  body: detail,
});

/** Checks the call against the configuration of this moment, which may not be the one that it was proposed under. */
export async function clear({
  catalog,
  store,
  checks,
  call,
  context,
}: Attempt): Promise<{ tool: Tool; args: Args } | Ending> {
  const tool = catalog.find(call.tool);
  if (!tool) return refused('denied', 'refused', 'This tool is no longer available.');
  if (tool.effect !== call.effect || (call.fingerprint !== undefined && tool.fingerprint !== call.fingerprint)) {
    return refused('skipped', 'changed', 'The tool or its policy has changed since the call was proposed.');
  }
  const args = withBound(tool, call.args, context.context);
  if (!args)
    return refused('denied', 'refused', "The conversation's context lacks a value that this tool is bound to.");
  if (!call.builtin && (await store.pauses.all()).includes(tool.name)) {
    return refused('skipped', 'paused', 'An operator has paused this tool.');
  }
  if ('waitingFor' in call && checks.has('call')) {
    const verdict = await checks.run('call', { tool: tool.name, args: call.args }, context);
    if (verdict.blocked) return refused('denied', 'refused', verdict.reason);
  }
  return { tool, args };
}

/** A step that was stopped before it had any effect is `skipped`. One that was only interrupted runs again. */
export function stoppedEarly({ running }: Attempt): Ending | undefined {
  if (running.stopped()) return { status: 'skipped', body: 'The turn was stopped.' };
  running.signal.throwIfAborted();
  return undefined;
}

export function mayRetry({ running }: Attempt, tool: Tool, { transient, retryAfterMs = 0 }: Fault): boolean {
  return transient && running.attempt < tool.policy.attempts && retryAfterMs <= MAX_RETRY_AFTER_MS;
}

/** The fault's detail may quote the user, so operators get only its kind. */
export const tryAgain = (tool: Tool, { kind, httpStatus, retryAfterMs }: Fault) =>
  new TryAgain(`${tool.name} → ${httpStatus ?? kind}`, retryAfterMs);

export async function succeeded(
  { checks, call, context }: Attempt,
  result: { body: string; httpStatus?: number },
): Promise<Ending> {
  const { body, httpStatus } = result;
  if (!checks.has('result') || call.builtin) return { status: 'ok', httpStatus, body };
  // The call has been made, so nothing may cut the check short.
  const steady = { ...context, signal: new AbortController().signal };
  const verdict = await checks.run('result', { tool: call.tool, args: call.args, body }, steady);
  if (!verdict.blocked) return { status: 'ok', httpStatus, body: verdict.value.body };
  // A write has happened whether or not its result may be shown.
  return call.effect === 'write'
    ? { status: 'ok', httpStatus, body: '' }
    : refused('failed', 'refused', verdict.reason);
}
