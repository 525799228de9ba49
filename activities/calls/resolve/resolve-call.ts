// From a proposed call to the facts that the gate needs about it.

import { randomBytes } from 'node:crypto';
import type { FaultKind } from '../../../protocol/call.js';
import type { Args } from '../../../protocol/reply.js';
import type { ProposedCall } from '../../../protocol/steps.js';
import type { Tool } from '../../../protocol/tool.js';
import { missingArguments, valueAt, withDefaults, withValueAt } from '../../language/schema/arguments.js';
import { leavesOf } from '../../language/schema/leaves.js';
import { checkContextOf, type TurnContext } from '../../prompt/turn-context.js';
import type { Services } from '../../services.js';
import { signatureOf, withBound } from '../bind.js';
import { unsettledTwin } from '../lease.js';
import type { Grounds } from './grounds.js';
import type { Given } from './match-tasks.js';
import { type Merged, mergeParams } from './merge-params.js';
import { stillRefused } from './still-refused.js';

export interface Resolving extends Services {
  turn: TurnContext;
  grounds: Grounds;
  attachments(): Promise<string[]>;
  /** The values come from the user or the caller, so they need no grounding. */
  trusted: boolean;
}

/** `note` and `refusal` are what the model is told if the call does not run. */
export interface Resolved {
  call: ProposedCall;
  note?: string;
  refusal?: string;
}

export const newCallId = () => `c_${randomBytes(9).toString('hex')}`;

export async function resolveCall(resolving: Resolving, wanted: Given): Promise<Resolved> {
  const { tool, given, open } = wanted;
  const { turn, grounds, trusted } = resolving;
  const { timeZone, conversation } = turn;
  const builtin = tool.kind === 'builtin';
  const merged = await mergeParams({
    tool,
    base: open?.args ?? {},
    given,
    timeZone,
    attachments: resolving.attachments,
    grounds: trusted || builtin ? undefined : grounds,
  });
  const args = open ? merged.args : inherit(tool, { merged, given, turn });
  const missing = missingArguments(tool, args);
  const unanswered = stillRefused(wanted, merged, { trusted }).filter((path) => !missing.includes(path));
  const invalid = [...merged.invalid, ...unanswered];
  const call: ProposedCall = {
    callId: newCallId(),
    tool: tool.name,
    args,
    effect: tool.effect,
    continues: open?.callId,
    ...(builtin && { builtin }),
    ...(open && merged.progress && { progress: true }),
  };

  if (!withBound(tool, args, conversation.context)) {
    return refuse(call, 'refused', "The conversation's context lacks a value that this tool is bound to.");
  }
  if (missing.length + invalid.length === 0)
    return complete(resolving, tool, { ...call, args: withDefaults(tool, args) });

  const listed = (title: string, names: string[]) => (names.length > 0 ? ` ${title}: ${names.join(', ')}.` : '');
  const note = `Not run yet.${listed('Missing', missing)}${listed('Invalid', invalid)}${listed('Nobody gave the value of', merged.ungrounded)}`;
  return {
    call: {
      ...call,
      ...(missing.length > 0 && { missing }),
      ...(invalid.length > 0 && { invalid }),
    },
    note: builtin ? note : `${note} The system asks the user for this.`,
  };
}

/** "And for Latvia?": a read that gives some values takes the required rest from the tool's last call. */
function inherit(tool: Tool, { merged, given, turn }: { merged: Merged; given: Args; turn: TurnContext }): Args {
  const last = turn.conversation.lastCalls.find((call) => call.tool === tool.name);
  if (!last || tool.effect === 'write' || !merged.progress) return merged.args;
  const defaulted = Object.keys(withDefaults(tool, merged.args)).filter((name) => !Object.hasOwn(merged.args, name));
  const lacking = [...missingArguments(tool, merged.args), ...defaulted];
  // A value that was cleared or refused was meant to change, so the old one would answer another question.
  const unmentioned = lacking.filter((path) => valueAt(tool, given, path) === undefined);
  return unmentioned.reduce((args, path) => withValueAt(tool, args, path, valueAt(tool, last.args, path)), merged.args);
}

async function complete(
  { checks, store, turn, grounds }: Resolving,
  tool: Tool,
  proposed: ProposedCall,
): Promise<Resolved> {
  const verdict =
    checks.has('call') && !proposed.builtin
      ? await checks.run('call', { tool: tool.name, args: proposed.args }, checkContextOf(turn))
      : undefined;
  if (verdict?.blocked) return refuse(proposed, 'refused', verdict.reason);
  const call: ProposedCall = {
    ...proposed,
    args: verdict?.value.args ?? proposed.args,
    ...(tool.kind === 'client' && { client: true }),
  };
  const { confirm } = tool.policy;
  const writes = tool.effect === 'write';
  if (!writes && !call.client && confirm === 'none') return { call };

  if ((await store.pauses.all()).includes(tool.name))
    return refuse(call, 'paused', 'An operator has paused this tool.');
  const { conversationId, conversation } = turn;
  const twin = writes && (await unsettledTwin(store, { conversationId, signature: signatureOf(call) }));
  if (twin) return refuse(call, 'unsettled', twin);
  const mayBeWaived = confirm === 'none' || conversation.remembered.some((entry) => entry.tool === tool.name);
  const fromResult = writes && mayBeWaived && (await hasValueFromResult(call.args, grounds));
  return {
    call: {
      ...call,
      fingerprint: tool.fingerprint,
      ...(confirm !== 'none' && { confirm }),
      ...(fromResult && { fromResult }),
    },
    note: 'Not run yet. If it waits for someone, the system tells the user, so neither ask nor say that it is done.',
  };
}

async function hasValueFromResult(args: Args, grounds: Grounds): Promise<boolean> {
  for (const { value } of leavesOf(args))
    if (typeof value !== 'boolean' && (await grounds.onlyInResult(value))) return true;
  return false;
}

const refuse = (call: ProposedCall, refused: FaultKind, why: string): Resolved => ({
  call: { ...call, refused },
  refusal: `Not run. ${why}`,
});
