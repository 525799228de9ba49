// Turns a proposal, which may say anything, into calls that the gate can judge and a transcript that a model accepts.
import type { Proposed, ProposedCall } from '../../protocol/steps.js';
import type { Proposal, ShownCall } from '../../protocol/transcript.js';
import { hashOf } from '../../support/hash.js';
import { signatureOf } from '../bind.js';
import { parseArguments } from '../tools/arguments.js';
import { wireId } from '../turn-record.js';
import { type Given, matchTasks, openCalls, sharedAnswers } from './match-tasks.js';
import { newCallId, type Resolving, resolveCall } from './resolve-call.js';

/** Arguments are workflow state, so one proposal's must stay well within a Temporal payload. */
const MAX_ARGUMENTS_CHARS = 128 * 1024;

type Raw = NonNullable<Proposal['calls']>[number];
type Parsed = Given & { raw?: Raw };

interface Scope {
  /** Ids of the calls proposed earlier in this turn. */
  proposedNow: Set<string>;
  /** The waiting call whose arguments a decision edits. */
  edits?: string;
}

export async function resolve(resolving: Resolving, proposal: Proposal, { proposedNow, edits }: Scope) {
  const { catalog, turn } = resolving;
  const shown: ShownCall[] = [];
  const calls: ProposedCall[] = [];
  const broken: string[] = [];
  const controls: Pick<Proposed, 'drop' | 'handover'> = {};
  const show = (call: Omit<ShownCall, 'id' | 'callId'>, callId = newCallId()) =>
    shown.push({ ...call, callId, id: wireId([turn.conversation.turn, turn.step, shown.length]) });
  /** Goes back to the model, which alone can mend it. */
  const reject = ({ name, extras }: Pick<Raw, 'name' | 'extras'>, args: object, note: string) => {
    broken.push(hashOf([name, args, note]).slice(0, 8));
    show({
      name: name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
      arguments: JSON.stringify(args),
      extras,
      note,
    });
  };

  const parsed: Parsed[] = [];
  let room = MAX_ARGUMENTS_CHARS;
  for (const raw of proposal.calls ?? []) {
    const tool = catalog.find(raw.name);
    const given = parseArguments(raw.arguments);
    room -= raw.arguments.length;
    if (!tool) reject(raw, {}, 'Not run. There is no such tool.');
    else if (!given) reject(raw, {}, 'Not run. The arguments are not a valid JSON object.');
    else if (room < 0)
      reject(raw, {}, `Not run. The arguments of one response may have ${MAX_ARGUMENTS_CHARS} characters.`);
    else if (!tool.control) parsed.push({ tool, given, raw });
    else {
      const { tasks, waits } = turn.conversation;
      const open = [...tasks, ...waits].map((each) => each.tool);
      const named = open.filter((name) => name === given.tool);
      if (tool.control === 'handover') controls.handover = true;
      else controls.drop = [...(controls.drop ?? []), ...(named.length > 0 ? named : open)];
      if (controls.drop?.length === 0) reject(raw, given, 'Nothing is open.');
      else show({ name: raw.name, arguments: JSON.stringify(given), extras: raw.extras, note: 'Done.' });
    }
  }

  const open = openCalls(turn.conversation, proposedNow).filter(({ callId, tool }) =>
    edits ? callId === edits : !controls.drop?.includes(tool),
  );
  const matched = matchTasks(parsed, open);
  const all: Parsed[] = [...matched, ...sharedAnswers(matched, open, catalog)];
  const done = new Set(
    turn.outcomes.filter(({ effect, status }) => effect === 'write' && status === 'ok').map(signatureOf),
  );
  const seen = new Set<string>();

  for (const each of all) {
    const { call, note, refusal } = await resolveCall(resolving, each);
    const { extras, fresh } = each.raw ?? {};
    const entry = { name: call.tool, arguments: JSON.stringify(call.args), extras, note, refusal };
    const signature = signatureOf(call);
    const incomplete = call.missing !== undefined || call.invalid !== undefined;
    // A shared value that does not suit this task was not meant for it.
    if (!each.raw && call.invalid) continue;
    if (call.builtin && incomplete) reject(entry, call.args, note ?? '');
    else if (done.has(signature))
      reject(entry, call.args, 'Not run again. This very call has already succeeded in this turn.');
    else if (seen.has(signature) && !incomplete && !call.continues)
      show({ ...entry, note: 'The same as another call of this response.' });
    else {
      const callId = edits ?? call.callId;
      calls.push({ ...call, callId, ...(fresh && { fresh }) });
      show(entry, callId);
    }
    seen.add(signature);
  }
  return { shown, facts: { ...controls, ...(calls.length > 0 && { calls }), ...(broken.length > 0 && { broken }) } };
}
