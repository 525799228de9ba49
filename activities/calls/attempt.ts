// One attempt at a call: what reads, writes and running calls share.

import type { Call } from '../../protocol/call.js';
import { MAX_CONTEXT_BYTES } from '../../protocol/names.js';
import type { Args } from '../../protocol/reply.js';
import type { Pended } from '../../protocol/steps.js';
import type { Fault, Success, Tool } from '../../protocol/tool.js';
import type { CallRecord } from '../../store/store.js';
import { messageOf } from '../../support/errors.js';
import { toText } from '../../support/json.js';
import { log } from '../../support/log.js';
import { TryAgain } from '../../support/try-again.js';
import { type Allowed, authorize, type Verdict } from './authorize.js';
import { changesAny, withBound } from './bind.js';
import { refusalByChoices } from './resolve/choices.js';
import { type Ending, factReader, policyCallOf, refused, resultIn, type Scope } from './scope.js';

/** An API that asks for a longer pause than this has failed, as far as a waiting user is concerned. */
const MAX_RETRY_AFTER_MS = 10_000;

export interface Attempt extends Scope {
  call: Call;
  /** The call as the journal knows it, before it has an outcome. */
  record: CallRecord;
  turn: number;
  /** Counts from 1. */
  number: number;
  /** Whether the turn has been cancelled, or has run out of time. */
  isStopped(): boolean;
  /** Throws if another run has ended this turn, or the conversation has been forgotten. */
  requireTurn(): Promise<unknown>;
  /** Tells readers that the call is leaving. */
  announce(): Promise<void>;
}

/** `context` is what a success adds to the conversation's. */
export type Outcome = (Ending & { context?: Args }) | Pended;

/** Authorizes a call again, just before it is dispatched. Gives its outcome if it may not go. */
export async function clear(attempt: Attempt, { isResend = false } = {}): Promise<Allowed | Outcome> {
  async function check(): Promise<Verdict | Ending> {
    const verdict = await authorize(attempt, attempt.call);
    // The first sending may itself have used the choice up.
    if (verdict.kind !== 'allow' || isResend) return verdict;
    return (await refusalByChoices(attempt, verdict.tool, verdict.call)) ?? verdict;
  }
  const verdict: Verdict | Ending =
    stoppedEarly(attempt) ??
    (await check().catch(async (error: unknown): Promise<Ending> => {
      const stopped = stoppedEarly(attempt);
      if (!stopped) throw error;
      return stopped;
    }));
  if ('status' in verdict || verdict.kind === 'allow') return verdict;
  if (verdict.kind === 'refuse') return verdict.ending;
  const { tool, args, effect, ...changes } = verdict.call;
  return { waitingFor: verdict.waitingFor, changes };
}

/** A step that was stopped before it had any effect is `skipped`. One that was only interrupted runs again. */
export function stoppedEarly({ isStopped, context }: Attempt): Ending | undefined {
  if (isStopped()) return { status: 'skipped', body: 'The turn was stopped.' };
  context.signal.throwIfAborted();
  return undefined;
}

export function run({ call, context }: Attempt, tool: Tool, claim?: () => Promise<boolean>) {
  return tool.run(withBound(tool, call.args, context.context), { ...context, callId: call.callId }, claim);
}

/** Leaves the call running in the caller's program, which gets the arguments that the tool itself takes. */
export function handOut({ call, catalog, wording, language }: Attempt): Pended {
  const asked = Object.keys(catalog.find(call.tool)?.override.ask ?? {});
  const args = Object.fromEntries(Object.entries(call.args).filter(([name]) => !asked.includes(name)));
  const summary = call.summary ?? wording.summaryOf({ tool: call.tool, args, facts: {}, names: {}, language });
  return { waitingFor: 'client', changes: { ...(asked.length > 0 && { args }), ...(!call.summary && { summary }) } };
}

export function mayRetry({ number }: Attempt, tool: Tool, { transient, retryAfterMs = 0 }: Fault): boolean {
  return transient && number < tool.settings.attempts && retryAfterMs <= MAX_RETRY_AFTER_MS;
}

/** The fault's detail may quote the user, so operators get only its kind. */
export const tryAgain = (tool: Tool, { kind, httpStatus, retryAfterMs }: Fault) =>
  new TryAgain(`${tool.name} → ${httpStatus ?? kind}`, retryAfterMs);

/** A success as the hook `afterCall` leaves it, with what it sets. */
export async function succeeded(
  attempt: Attempt,
  result: Omit<Success, 'ok'>,
  facts?: Args,
): Promise<Ending & { context?: Args }> {
  const { checks, call } = attempt;
  const { body, httpStatus, note } = result;
  if (call.builtin || !checks.has('result')) return withSets(attempt, { status: 'ok', httpStatus, note, body }, facts);

  const given = { tool: call.tool, args: call.args, body, result: resultIn(body) };
  const verdict = await checks.run('result', given, uninterrupted(attempt).context);
  if (verdict.blocked) return withheld(attempt, httpStatus, refused('failed', 'refused', verdict.reason));
  const { body: text, result: value = given.result } = verdict.value;
  const replaced = text === body && toText(value) !== toText(given.result) ? toText(value) : text;
  return withSets(attempt, { status: 'ok', httpStatus, note, body: replaced }, facts);
}

/** The call has been made, so no cancel or shutdown may cut short what is done with its result. */
export const uninterrupted = (attempt: Attempt): Attempt => ({
  ...attempt,
  context: { ...attempt.context, signal: new AbortController().signal },
});

/** A write has happened whether or not its result may be shown. */
const withheld = ({ call }: Attempt, httpStatus: number | undefined, ending: Ending): Ending =>
  call.effect === 'write' ? { status: 'ok', httpStatus, body: '', note: 'Its result is withheld.' } : ending;

/** Adds what the override `sets` takes from a success. A result that would change the context is withheld. */
export async function withSets(attempt: Attempt, ending: Ending, facts?: Args): Promise<Ending & { context?: Args }> {
  const {
    policy,
    catalog,
    call,
    context: { context: known, conversationId },
  } = attempt;
  const tool = catalog.find(call.tool);
  if (!tool?.override.sets || ending.status !== 'ok' || !ending.body) return ending;

  const rule = `overrides.${tool.name}.sets`;
  const deny = (why: string) => withheld(attempt, ending.httpStatus, { ...refused('denied', 'refused', why), rule });
  try {
    const read = factReader(uninterrupted(attempt), call);
    const context =
      (await policy.setBy(policyCallOf(attempt, tool, call.args), resultIn(ending.body), { facts, read })) ?? {};
    if (Buffer.byteLength(JSON.stringify({ ...known, ...context })) > MAX_CONTEXT_BYTES)
      throw new Error('The context would be too large.');
    const paths = Object.keys(context).map((key) => [key]);
    if (changesAny(paths, known, context))
      return deny('This conversation is already tied to someone or something else.');
    return { ...ending, context };
  } catch (error) {
    log.warn(
      { conversationId, callId: call.callId, rule, cause: messageOf(error) },
      'A call could not set the context',
    );
    return deny('Its result could not be checked.');
  }
}
