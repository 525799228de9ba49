// All that can stop a call. It runs when the call is complete, and again just before it is dispatched.

import { hash, randomBytes } from 'node:crypto';
import type { Call, Party } from '../../protocol/call.js';
import { canonical } from '../../protocol/canonical.js';
import { MAX_RUNNING_JOBS } from '../../protocol/names.js';
import type { Quota, Ruling } from '../../protocol/policy.js';
import type { Args } from '../../protocol/reply.js';
import type { Tool } from '../../protocol/tool.js';
import { hashOf } from '../../support/hash.js';
import { acceptArguments, missingArguments, schemaOf } from '../language/schema/arguments.js';
import { fileNamesIn } from '../language/schema/files.js';
import { lacksBound } from './bind.js';
import { namesOf } from './names.js';
import { type Ending, factReader, policyCallOf, refused, type Scope, signatureOf } from './scope.js';

export interface Allowed {
  kind: 'allow';
  tool: Tool;
  call: Call;
  facts: Args;
  /** To be taken as the call is dispatched. */
  quotas: Quota[];
}

export type Verdict =
  | Allowed
  /** `call` has a new id if it is no longer what someone agreed to. */
  | { kind: 'wait'; waitingFor: Party; call: Call; quotas: Quota[] }
  | { kind: 'refuse'; ending: Ending };

/** What only the first check of a call knows. */
interface Proposing {
  /** Whether the user must confirm it, given whether its tool asks for that. */
  needsUser(byTool: boolean): Promise<boolean>;
  /** What the writes before it in the same step would take of each limit. */
  reserved: Quota[];
  /** For a decision's edit, the arguments as the confirmation showed them. */
  shownArgs?: Args;
}

export const newCallId = () => `c_${randomBytes(9).toString('hex')}`;

const refuse = (ending: Ending): Verdict => ({ kind: 'refuse', ending });

const UNCHECKED = "It could not be checked against the team's rules. A value may be wrong, or a service down.";

/** A `fault` is for the team alone. The model and the user learn only that there was one. */
export function ruledOut({ rule, reason, fault }: Pick<Quota, 'rule' | 'reason'> & { fault?: string }): Ending {
  if (fault) return { ...refused('denied', 'unchecked', UNCHECKED), rule };
  return { ...refused('denied', 'refused', reason ?? "The team's rules do not allow it now."), rule, reason };
}

export async function authorize(scope: Scope, proposed: Call, proposing?: Proposing): Promise<Verdict> {
  const tool = scope.catalog.find(proposed.tool);
  if (!tool) return refuse(refused('denied', 'refused', 'This tool is no longer available.'));
  if (tool.kind === 'builtin') return { kind: 'allow', tool, call: proposed, facts: {}, quotas: [] };

  const obstacle = (await obstacleTo(scope, tool, proposed, proposing)) ?? (await tooManyJobs(scope, tool, proposed));
  // The tool was paused between an approval and its dispatch. The call waits for an approver
  // again, instead of being lost.
  if (obstacle?.fault === 'paused' && !proposing && proposed.agreed?.includes('approver')) {
    const call = { ...proposed, agreed: proposed.agreed.filter((party) => party !== 'approver') };
    return { kind: 'wait', waitingFor: 'approver', call, quotas: [] };
  }
  if (obstacle) return refuse(obstacle);
  const ruled = await applyRules(scope, tool, proposed, proposing);
  if ('status' in ruled) return refuse(ruled);
  const { call, ruling } = ruled;
  const twin = call.effect === 'write' && (await twinOf(scope, call));
  if (twin) return refuse(twin);

  const verdict = await checkConsent(scope, { tool, call, ruling }, proposing);
  // After a terminate, the "yes" that sent a write can be read again as a request for it. A second "yes" would repeat it.
  if (proposing && verdict.kind === 'wait' && (await isMade(scope, call))) return refuse(MADE);
  // At dispatch the claim itself takes the limits, in one transaction, so that calls which race cannot both pass.
  const exceeded =
    proposing || verdict.kind === 'wait' ? await exceededBy(scope, call, ruling.quotas, proposing) : undefined;
  return exceeded ? refuse(ruledOut(exceeded)) : verdict;
}

/** What stops a call whatever the team's rules say. */
async function obstacleTo({ store, context }: Scope, tool: Tool, call: Call, proposing?: Proposing) {
  const stillFits = () =>
    canonical(acceptArguments(tool, call.args).valid) === canonical(call.args) &&
    missingArguments(tool, call.args).length === 0;
  if (tool.effect !== call.effect || (hasChanged(tool, call) && !stillFits())) {
    return refused('skipped', 'changed', 'The tool has changed since the call was proposed.');
  }
  if (lacksBound(tool, context.context)) {
    return refused('denied', 'refused', "The conversation's context lacks a value that this tool is bound to.");
  }
  if (!(await store.pauses.all()).includes(tool.name)) return undefined;
  const isTurnedDown = proposing && (call.effect === 'write' || call.client);
  return refused(isTurnedDown ? 'denied' : 'skipped', 'paused', 'An operator has paused this tool.');
}

export const TOO_MANY_JOBS = refused(
  'denied',
  'too_large',
  `${MAX_RUNNING_JOBS} calls are running. One must end first.`,
);

async function tooManyJobs({ store, context }: Scope, tool: Tool, { callId }: Call): Promise<Ending | undefined> {
  if (tool.kind !== 'workflow' && !tool.override.finish) return undefined;
  const jobs = await store.jobs.of(context.conversationId);
  const others = jobs.filter(({ call, ending }) => call.callId !== callId && !ending);
  return others.length >= MAX_RUNNING_JOBS ? TOO_MANY_JOBS : undefined;
}

const hasChanged = (tool: Tool, { fingerprint }: Call) => fingerprint !== undefined && fingerprint !== tool.fingerprint;

type Ruled = { call: Call; ruling: Extract<Ruling, { allowed: true }> };

/** The policy, then the hook `beforeCall`. Only at the first check may the hook replace arguments, which are then ruled on anew. */
async function applyRules(scope: Scope, tool: Tool, call: Call, proposing?: Proposing): Promise<Ruled | Ending> {
  const { policy, checks, context } = scope;
  async function rule(args: Args, proposed = call.proposed): Promise<Ruled | Ending> {
    const ruling = await policy.check(policyCallOf(scope, tool, args), factReader(scope, call));
    // A step that was interrupted runs again. Its failed reads are no reason to refuse.
    context.signal.throwIfAborted();
    return ruling.allowed ? { call: { ...call, args, proposed }, ruling } : ruledOut(ruling);
  }

  const ruled = await rule(call.args);
  if ('status' in ruled || !checks.has('call')) return ruled;
  const verdict = await checks.run('call', { tool: tool.name, args: call.args, facts: ruled.ruling.facts }, context);
  context.signal.throwIfAborted();
  if (verdict.blocked) {
    const reason = verdict.stated && verdict.reason;
    return { ...refused('denied', 'refused', verdict.reason), rule: 'hooks.beforeCall', reason };
  }
  return proposing && canonical(verdict.value.args) !== canonical(call.args)
    ? rule(verdict.value.args, call.args)
    : ruled;
}

/** An identical write whose outcome nobody knows yet. */
async function twinOf({ store, context }: Scope, call: Call): Promise<Ending | undefined> {
  const twin = await store.calls.unsettled(context.conversationId, signatureOf(call));
  if (!twin || twin.callId === call.callId) return undefined;
  if (twin.status === 'running')
    return refused('denied', 'running', 'The same call is still running. Its result will follow.');
  const doubt = 'whether it took effect is unknown until an operator settles it';
  return refused('denied', 'unsettled', `The same call was made before (${twin.callId}), and ${doubt}.`);
}

const MADE = refused('denied', 'made', 'This message has made the same call already. Another needs a new message.');

const isMade = async ({ store, context: { conversationId, messageId } }: Scope, call: Call) =>
  call.effect === 'write' && (await store.calls.madeFor(conversationId, signatureOf(call), messageId)) !== undefined;

async function checkConsent(
  scope: Scope,
  { tool, call, ruling }: Ruled & { tool: Tool },
  proposing?: Proposing,
): Promise<Verdict> {
  const { wording, store, context, language } = scope;
  const { facts, quotas } = ruling;
  const readingOf = (args: Args) => readingFor(scope, tool, args, facts);
  const readsOtherwise =
    call.reading !== undefined && call.reading !== (await readingOf(proposing?.shownArgs ?? call.args));
  const isVoid = call.agreed !== undefined && (hasChanged(tool, call) || readsOtherwise);

  const { confirm } = tool.settings;
  const byTool = confirm === 'user' || (isVoid && Boolean(call.agreed?.includes('user')));
  const needsUser = proposing && !call.agreed ? await proposing.needsUser(byTool) : byTool;
  const needsApprover = confirm === 'approver' || ruling.approver || undefined;
  // Where the user has waived the tool's confirmation, that stands for their consent from here on.
  const agreed: Party[] | undefined = isVoid
    ? undefined
    : (call.agreed ?? (byTool && !needsUser ? ['user'] : undefined));
  const waitingFor = ([needsUser && 'user', needsApprover && 'approver'] as const).find(
    (party) => party && !agreed?.includes(party),
  );

  if (!waitingFor) {
    const terms = agreed && {
      agreed,
      fingerprint: tool.fingerprint,
      reading: call.reading && (await readingOf(call.args)),
    };
    return { kind: 'allow', tool, call: { ...call, ...terms }, facts, quotas };
  }
  const names = await namesOf(store, context.conversationId, tool, call.args);
  const summaryOf = (args: Args) => wording.summaryOf({ tool: tool.name, args, facts, names, language });
  const terms = {
    agreed,
    needsApprover,
    summary: summaryOf(call.args),
    proposedSummary: call.proposed && summaryOf(call.proposed),
    fingerprint: tool.fingerprint,
    reading: await readingOf(call.args),
  };
  return { kind: 'wait', waitingFor, quotas, call: { ...call, ...terms, ...(isVoid && { callId: newCallId() }) } };
}

/** A hash of what a confirmation stands for besides its arguments: its template's words, and the files that it names. */
async function readingFor({ wording, context }: Scope, tool: Tool, args: Args, facts: Args) {
  const words = wording.readingOf({ tool: tool.name, args, facts });
  const files = await Promise.all(fileNamesIn(schemaOf(tool), args).map(({ name }) => context.attachment(name)));
  return files.length > 0 ? hashOf([words, files.map((file) => file && hash('sha256', file.bytes))]) : words;
}

async function exceededBy({ store, now }: Scope, { callId }: Call, quotas: Quota[], proposing?: Proposing) {
  if (quotas.length === 0) return undefined;
  const withReserved = quotas.map((quota) => {
    const before = proposing?.reserved.filter(({ key }) => key === quota.key) ?? [];
    // Rounded, since sums of money pick up binary noise: 0.1 + 0.2 would pass a limit of 0.3.
    const amount = Number(before.reduce((sum, each) => sum + each.amount, quota.amount).toPrecision(15));
    return { ...quota, amount };
  });
  return store.quotas.exceeded(withReserved, { callId, now });
}
