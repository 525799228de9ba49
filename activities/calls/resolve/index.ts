// Turns a proposal, which may say anything, into calls that the gate can judge and a transcript that a model accepts.

import type { Wait } from '../../../protocol/call.js';
import { argsAsProposed } from '../../../protocol/call.js';
import { canonical } from '../../../protocol/canonical.js';
import { inputsOf, isByModel, shownCalls } from '../../../protocol/records.js';
import type { Args } from '../../../protocol/reply.js';
import type { ProposedCall } from '../../../protocol/steps.js';
import type { Proposal, ShownCall, StepRecord } from '../../../protocol/transcript.js';
import { hashOf } from '../../../support/hash.js';
import { missingArguments, valueAt } from '../../language/schema/arguments.js';
import { wireId } from '../../prompt/transcript.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import { checkContextOf } from '../../prompt/turn-context.js';
import { attachmentReader, attachmentsIn } from '../attachments.js';
import { newCallId } from '../authorize.js';
import { type CallServices, signatureOf } from '../scope.js';
import { authorizeStep } from './authorize-step.js';
import { groundsOf } from './grounds.js';
import { matchTasks, openCalls, sharedAnswers } from './match-tasks.js';
import { type AnsweredCall, readCalls, type WantedCall } from './read-calls.js';
import { type Resolved, type Resolving, resolveCall } from './resolve-call.js';

interface Step {
  turn: TurnContext;
  /** The turn's earlier steps. */
  records: StepRecord[];
  proposal: Proposal;
  /** The waiting call whose arguments a decision edits. */
  edited?: Wait;
  agrees: boolean;
}

type Entry = Omit<ShownCall, 'id' | 'callId'> & { callId?: string };

export async function resolve(services: CallServices, step: Step) {
  const { turn, records, proposal, edited, agrees } = step;
  const { store } = services;
  const resolving: Resolving = {
    ...services,
    turn,
    agrees,
    context: { ...checkContextOf(turn), attachment: attachmentReader(store, turn.conversationId, records) },
    now: turn.now,
    language: turn.language,
    factReads: [],
    trusted: !isByModel(proposal),
    grounds: groundsOf(
      store,
      turn,
      inputsOf(records).map(({ input }) => input),
    ),
    attachments: async () => (await attachmentsIn(store, turn.conversationId, records)).map(({ name }) => name),
  };
  const { wanted, answered, controls } = readCalls(resolving, proposal.calls ?? []);

  const distinct: Resolved[] = [];
  for (const resolved of await resolveAll(resolving, step, { wanted, drop: controls.drop })) {
    const { call, extras } = resolved;
    const needless = whyNeedless(
      resolved,
      distinct.map(({ call }) => call),
      turn,
    );
    if (needless) answered.push({ name: call.tool, args: call.args, extras, ...needless });
    else distinct.push(edited ? { ...resolved, call: { ...call, callId: edited.callId } } : resolved);
  }
  const checked = await authorizeStep(resolving, distinct, edited);
  const calls = checked.map(({ call }) => call);
  const entries = checked.map(
    ({ call, ...told }): Entry => ({
      callId: call.callId,
      name: call.tool,
      arguments: JSON.stringify(argsAsProposed(call)),
      ...told,
    }),
  );

  // A provider signs the first call of a response, and looks for the signature there.
  const shown = [...entries, ...answered.map(entryOf)]
    .sort((a, b) => Number(b.extras !== undefined) - Number(a.extras !== undefined))
    .map(
      ({ callId = newCallId(), ...entry }, index): ShownCall => ({
        ...entry,
        callId,
        id: wireId([turn.conversation.turn, turn.step, index]),
      }),
    );
  const broken = answered.flatMap(({ name, args, note, broken }) =>
    broken ? hashOf([name, args, note]).slice(0, 8) : [],
  );
  const proposed = { ...controls, ...(calls.length > 0 && { calls }), ...(broken.length > 0 && { broken }) };
  return { shown, proposed, factReads: resolving.factReads };
}

/** The wanted calls, and then the open tasks that one of their values also answers. */
async function resolveAll(
  resolving: Resolving,
  { turn, records, edited, agrees }: Step,
  { wanted, drop = [] }: { wanted: WantedCall[]; drop?: string[] },
): Promise<Resolved[]> {
  const sinceUser = records.slice(records.findLastIndex(({ kind }) => kind === 'input'));
  const open = openCalls(turn.conversation, new Set(shownCalls(sinceUser).map(({ callId }) => callId)));
  const kept = open.filter(({ tool }) => !drop.includes(tool));
  const target = open.find(({ callId }) => callId === edited?.callId);
  const matched = target
    ? wanted.map((call) => ({ ...call, given: withoutReplacements(call.given, edited), open: target }))
    : matchTasks(wanted, kept, agrees);

  const direct = await Promise.all(
    matched.map(async ({ extras, fresh, ...given }): Promise<Resolved> => {
      const { call, ...told } = await resolveCall(resolving, given);
      const { open, tool } = given;
      const isSame =
        open?.waitingFor && !target && !call.invalid && !call.refused && canonical(open.args) === canonical(call.args);
      if (!isSame) return { ...told, call: { ...call, ...(fresh && { fresh }) }, extras };
      // A call that gives only some of the values changes nothing either, but is no sign that the model read a yes.
      const isWhole = missingArguments(tool, given.given).length === 0;
      return { call: { ...call, callId: open.callId, repeats: isWhole ? 'whole' : 'partly' }, extras };
    }),
  );
  const shared = await Promise.all(
    sharedAnswers(matched, kept, resolving.catalog).map(async (answer) => {
      const resolved = await resolveCall(resolving, answer);
      // A shared value that does not suit a task was not meant for it.
      const suits = !resolved.call.invalid?.some((path) => valueAt(answer.tool, answer.given, path) !== undefined);
      return suits ? [resolved] : [];
    }),
  );
  return [...direct, ...shared.flat()];
}

/** An editor may send back what a hook had put there. The hook runs again, on the proposer's own values. */
const withoutReplacements = (edit: Args, wait?: Wait): Args =>
  wait?.proposed
    ? Object.fromEntries(
        Object.entries(edit).filter(([name, value]) => canonical(value) !== canonical(wait.args[name])),
      )
    : edit;

/** Why the gate need not hear of a call. */
function whyNeedless(
  { call, note = '' }: Resolved,
  earlier: ProposedCall[],
  { outcomes }: TurnContext,
): Pick<AnsweredCall, 'note' | 'broken'> | undefined {
  // The user is never asked for the parameters of Errand's own tools.
  if (call.missing || call.invalid) return call.builtin && { note, broken: true };
  const isSame = (other: Pick<ProposedCall, 'tool' | 'args' | 'proposed'>) =>
    signatureOf({ tool: other.tool, args: argsAsProposed(other) }) === signatureOf(call);
  if (outcomes.some((ended) => ended.effect === 'write' && ended.status === 'ok' && isSame(ended))) {
    return { note: 'Not run again. This very call has already succeeded in this turn.', broken: true };
  }
  return !call.continues && earlier.some(isSame) ? { note: 'The same as another call of this response.' } : undefined;
}

const entryOf = ({ name, args, extras, note }: AnsweredCall): Entry => ({
  name: name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
  arguments: JSON.stringify(args),
  extras,
  note,
});
