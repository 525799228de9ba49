// Turns a proposal, which may say anything, into calls that the gate can judge and a transcript that a model accepts.

import { inputsOf, shownCalls } from '../../../protocol/records.js';
import type { ProposedCall } from '../../../protocol/steps.js';
import type { Proposal, ShownCall, StepRecord } from '../../../protocol/transcript.js';
import { hashOf } from '../../../support/hash.js';
import { valueAt } from '../../language/schema/arguments.js';
import { wireId } from '../../prompt/transcript.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import type { Services } from '../../services.js';
import { attachmentsIn } from '../attachments.js';
import { signatureOf } from '../bind.js';
import { groundsOf } from './grounds.js';
import { matchTasks, openCalls, sharedAnswers } from './match-tasks.js';
import { type AnsweredCall, readCalls, type WantedCall } from './read-calls.js';
import { newCallId, type Resolved, type Resolving, resolveCall } from './resolve-call.js';

interface Step {
  turn: TurnContext;
  /** The turn's earlier steps. */
  records: StepRecord[];
  proposal: Proposal;
  /** The waiting call whose arguments a decision edits. */
  edits?: string;
}

type Entry = Pick<ShownCall, 'name' | 'arguments' | 'extras' | 'note' | 'refusal'> & { callId?: string };

export async function resolve(services: Services, step: Step) {
  const { turn, records, proposal, edits } = step;
  const inputs = inputsOf(records).map(({ input }) => input);
  const trusted = proposal.by !== 'model' && proposal.by !== 'custom';
  const attachments = async () =>
    (await attachmentsIn(services.store, turn.conversationId, records)).map(({ name }) => name);
  const resolving = { ...services, turn, trusted, attachments, grounds: groundsOf(services.store, turn, inputs) };
  const { wanted, answered, controls } = readCalls(resolving, proposal.calls ?? []);

  const calls: ProposedCall[] = [];
  const entries: Entry[] = [];
  for (const { call, note, refusal, extras } of await resolveAll(resolving, step, { wanted, drop: controls.drop })) {
    const needless = whyNeedless({ call, note }, calls, turn);
    if (needless) {
      answered.push({ name: call.tool, args: call.args, extras, ...needless });
    } else {
      const callId = edits ?? call.callId;
      calls.push({ ...call, callId });
      entries.push({ callId, name: call.tool, arguments: JSON.stringify(call.args), extras, note, refusal });
    }
  }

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
  return { shown, facts: { ...controls, ...(calls.length > 0 && { calls }), ...(broken.length > 0 && { broken }) } };
}

/** The wanted calls, and then the open tasks that one of their values also answers. */
async function resolveAll(
  resolving: Resolving,
  { turn, records, edits }: Step,
  { wanted, drop = [] }: { wanted: WantedCall[]; drop?: string[] },
): Promise<(Resolved & Pick<WantedCall, 'extras'>)[]> {
  const sinceUser = records.slice(records.findLastIndex(({ kind }) => kind === 'input'));
  const open = openCalls(turn.conversation, new Set(shownCalls(sinceUser).map(({ callId }) => callId)));
  const kept = open.filter(({ tool }) => !drop.includes(tool));
  const edited = open.find(({ callId }) => callId === edits);
  const matched = edited ? wanted.map((call) => ({ ...call, open: edited })) : matchTasks(wanted, kept);

  const direct = await Promise.all(
    matched.map(async ({ extras, fresh, ...given }) => {
      const { call, ...told } = await resolveCall(resolving, given);
      return { ...told, call: { ...call, ...(fresh && { fresh }) }, extras };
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

/** Why the gate need not hear of a call. */
function whyNeedless(
  { call, note = '' }: Resolved,
  earlier: ProposedCall[],
  { outcomes }: TurnContext,
): Pick<AnsweredCall, 'note' | 'broken'> | undefined {
  // The user is never asked for the parameters of Errand's own tools.
  if (call.missing || call.invalid) return call.builtin && { note, broken: true };
  const isSame = (other: Pick<ProposedCall, 'tool' | 'args'>) =>
    other.tool === call.tool && signatureOf(other) === signatureOf(call);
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
