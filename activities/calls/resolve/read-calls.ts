// Sorts a proposal's calls: those on a tool, those that speak to the gate, and those that make no sense.
import { isJob, queuedBehind } from '../../../protocol/call.js';
import type { Args } from '../../../protocol/reply.js';
import type { Proposed } from '../../../protocol/steps.js';
import type { Proposal } from '../../../protocol/transcript.js';
import { parseArguments } from '../../language/schema/arguments.js';
import { REFRESH_TOOL } from '../../tools/own-tools.js';
import type { Given } from './match-tasks.js';
import type { Resolving } from './resolve-call.js';

/** Arguments are workflow state, so one proposal's must stay well within a Temporal payload. */
const MAX_ARGUMENTS_BYTES = 128 * 1024;

type RawCall = NonNullable<Proposal['calls']>[number];

export type WantedCall = Given & Pick<RawCall, 'extras' | 'fresh'>;

/** A call that gets its answer at once. If it is `broken`, only the model can mend it. */
export interface AnsweredCall extends Pick<RawCall, 'name' | 'extras'> {
  args: Args;
  note: string;
  broken?: true;
}

export function readCalls({ catalog, turn }: Resolving, calls: RawCall[]) {
  const { tasks, waits } = turn.conversation;
  const open = [...tasks, ...waits.filter((wait) => !isJob(wait)), ...waits.flatMap(queuedBehind)].map(
    ({ tool }) => tool,
  );
  // Calls run side by side, so emptying the cache would come too late for these.
  const refreshes = calls.some(({ name }) => name === REFRESH_TOOL);
  const wanted: WantedCall[] = [];
  const answered: AnsweredCall[] = [];
  const controls: Pick<Proposed, 'drop' | 'handover'> = {};
  let room = MAX_ARGUMENTS_BYTES;

  for (const { name, arguments: text, extras, asIs, hints, progress, fresh = refreshes || undefined } of calls) {
    const reject = (why: string, args: Args = {}) =>
      answered.push({ name, extras, args, note: `Not run. ${why}`, broken: true });
    const tool = catalog.find(name);
    const given = parseArguments(text, tool);
    room -= Buffer.byteLength(text);
    if (!tool) reject('There is no such tool.');
    else if (!given) reject('The arguments are not a valid JSON object.');
    else if (room < 0) reject(`The arguments of one response may have ${MAX_ARGUMENTS_BYTES} bytes.`);
    else if (!tool.control) wanted.push({ tool, given, extras, asIs, hints, progress, fresh });
    else if (tool.control === 'handover') {
      controls.handover = true;
      answered.push({ name, extras, args: given, note: 'Done.' });
    } else {
      const dropped = open.filter((each) => !given.tool || each === given.tool);
      if (dropped.length === 0) reject(`Open are: ${open.join(', ') || 'none'}.`, given);
      else {
        controls.drop = [...(controls.drop ?? []), ...dropped];
        answered.push({ name, extras, args: given, note: 'Done.' });
      }
    }
  }
  return { wanted, answered, controls };
}
