// What the life of a call runs on, and the ways in which it can end.

import type { Call, FactRead, FaultKind } from '../../protocol/call.js';
import type { CheckContext } from '../../protocol/checks.js';
import type { Policy, PolicyCall, ReadFact } from '../../protocol/policy.js';
import type { Args, CallStatus } from '../../protocol/reply.js';
import type { CallContext, Fault, Tool } from '../../protocol/tool.js';
import type { CallWithBody } from '../../store/store.js';
import { hashOf } from '../../support/hash.js';
import { parseExactJson } from '../../support/json.js';
import { acceptArguments, missingArguments } from '../language/schema/arguments.js';
import type { Wording } from '../language/wording/wording.js';
import type { Services } from '../services.js';
import { lacksBound, withBound, withBoundNested } from './bind.js';

export type CallServices = Services & { policy: Policy; wording: Wording };

/** The conversation and the step in which calls are checked or made. */
export interface Scope extends CallServices {
  context: CheckContext & Omit<CallContext, 'callId'>;
  /** The turn's clock. */
  now: number;
  language: string;
  /** Collects what the policy reads, for a replay. */
  factReads: FactRead[];
}

export type Ending = { status: CallStatus } & Partial<
  Pick<CallWithBody, 'fault' | 'rule' | 'httpStatus' | 'body' | 'note' | 'cached' | 'resultOf' | 'at' | 'freshUntil'>
> & {
    /** The team's own words for a refusal. */
    reason?: string;
  };

/** `body` is what the model is told. */
export const refused = (status: CallStatus, fault: FaultKind, body: string): Ending => ({ status, fault, body });

export const failed = (status: CallStatus, { kind, httpStatus, detail, skipped }: Fault): Ending => ({
  status: skipped ? 'skipped' : status,
  fault: kind,
  httpStatus,
  body: detail,
});

/** Equal for identical calls. */
export const signatureOf = ({ tool, args }: Pick<Call, 'tool' | 'args'>) => hashOf([tool, args]);

/** A result as expressions and hooks see it: its JSON, or else its text. */
export function resultIn(body: string): unknown {
  const value = parseExactJson(body);
  return value === undefined ? body : value;
}

export function policyCallOf(
  { context: { context, userId, conversationId }, now }: Scope,
  tool: Tool,
  args: Args,
): PolicyCall {
  return { tool: tool.name, args: withBoundNested(tool, args, context), context, userId, conversationId, now };
}

/** The policy's `$read`: straight to the tool, so that no cache makes a fact stale and no rule checks itself. */
export const factReader =
  ({ catalog, store, context, factReads }: Scope, { callId }: Pick<Call, 'callId'>): ReadFact =>
  async (name, given) => {
    const tool = catalog.find(name);
    if (tool?.kind !== 'remote' || tool.effect !== 'read')
      throw new Error(`${name} is not a read that Errand can make.`);
    if (lacksBound(tool, context.context)) throw new Error(`The context lacks a value that ${name} is bound to.`);
    if ((await store.pauses.all()).includes(name)) throw new Error(`${name} is paused.`);
    const { valid: args, invalid } = acceptArguments(tool, given);
    const faulty = [...invalid, ...missingArguments(tool, args)];
    if (faulty.length > 0) throw new Error(`${name} was given no valid ${faulty.join(', ')}.`);

    const result = await tool.run(withBound(tool, args, context.context), {
      ...context,
      callId: `${callId}-fact`,
      isFact: true,
    });
    factReads.push({ tool: name, args, body: result.ok ? result.body : undefined });
    if (!result.ok) throw new Error(`${name} → ${result.fault.httpStatus ?? result.fault.kind}`);
    return resultIn(result.body);
  };
