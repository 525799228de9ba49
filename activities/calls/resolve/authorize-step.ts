// The first check of each complete call of a step.
import { agreedWith, type Wait } from '../../../protocol/call.js';
import { forUser } from '../../../protocol/conversation.js';
import type { Quota } from '../../../protocol/policy.js';
import type { ProposedCall } from '../../../protocol/steps.js';
import { leavesOf } from '../../language/schema/leaves.js';
import { readAnswer } from '../../language/values/index.js';
import { authorize, type Verdict } from '../authorize.js';
import { type Resolved, type Resolving, refusedAs } from './resolve-call.js';

const WAITS = {
  user: 'Not run yet: it runs once the user agrees. The system adds the confirmation to your reply, so never write one, or say that it is done.',
  approver: 'Not run yet: it waits for an approver, and the user is told so. Do not say that it is done.',
};
const STILL_WAITS = 'Not run yet: it is waiting already. Do not say that it is done.';
const NO_CLEAR_YES = 'Not run yet: it has had no clear yes, so it goes on waiting. Do not say that it is done.';

/** Reads are checked side by side, and writes in order, since each depends on those before it. `edited` is the wait that a decision edits. */
export function authorizeStep(resolving: Resolving, calls: Resolved[], edited?: Wait): Promise<Resolved[]> {
  const { turn, catalog, grounds } = resolving;
  const reserved: Quota[] = [];
  let followsWait = leavesWaiting(resolving, calls);
  let writes: Promise<unknown> = Promise.resolve();

  async function needsUser({ tool, effect, args }: ProposedCall, byTool: boolean): Promise<boolean> {
    const found = catalog.find(tool);
    const isWaived = turn.conversation.remembered.some(
      (entry) => entry.tool === tool && entry.fingerprint === found?.fingerprint,
    );
    if (byTool && !isWaived) return true;
    if (effect === 'read' || found?.settings.confirm === 'approver') return false;
    // Sent at once, it would pass the write before it. And a result may be a web page that talks the model into a value.
    if (followsWait) return true;
    for (const { value } of leavesOf(args))
      if (typeof value !== 'boolean' && (await grounds.onlyInResult(value))) return true;
    return false;
  }

  async function check(resolved: Resolved): Promise<Resolved> {
    const { call } = resolved;
    const isWrite = call.effect === 'write';
    if (call.refused) return resolved;
    if (call.missing || call.invalid) {
      followsWait ||= isWrite;
      return resolved;
    }
    if (call.repeats) {
      followsWait ||= isWrite && !resolving.agrees;
      const isUsers = forUser(turn.conversation).some(({ callId }) => callId === call.callId);
      return { ...resolved, note: isUsers ? NO_CLEAR_YES : STILL_WAITS };
    }
    const terms = edited && { fingerprint: edited.fingerprint, reading: edited.reading, agreed: agreedWith(edited) };
    const proposing = {
      needsUser: (byTool: boolean) => needsUser(call, byTool),
      reserved: isWrite ? reserved : [],
      shownArgs: edited?.args,
    };
    const verdict = await authorize(resolving, { ...call, ...terms }, proposing);
    if (isWrite && verdict.kind !== 'refuse') reserved.push(...verdict.quotas);
    followsWait ||= isWrite && verdict.kind === 'wait';
    return withVerdict(resolved, verdict);
  }

  return Promise.all(
    calls.map((resolved) => {
      if (resolved.call.effect === 'read') return check(resolved);
      const checked = writes.then(() => check(resolved));
      writes = checked;
      return checked;
    }),
  );
}

/** "Yes, and then send the parcel": whether the user meant a write to go first that this step does not approve. */
function leavesWaiting({ turn, agrees, config }: Resolving, calls: Resolved[]): boolean {
  const { message, conversation, now, timeZone, language } = turn;
  const isApproved = ({ callId }: Wait) =>
    agrees && calls.some(({ call }) => call.callId === callId && call.repeats === 'whole');
  if (!message || !forUser(conversation).some((wait) => wait.effect === 'write' && !isApproved(wait))) return false;
  const [opening = ''] = message.text.split(/[,.;:!]/, 1);
  return agrees || readAnswer(opening, { now, timeZone, language, wording: config.wording }) === 'yes';
}

function withVerdict(resolved: Resolved, verdict: Verdict): Resolved {
  switch (verdict.kind) {
    case 'allow':
      return { ...resolved, call: verdict.call, note: 'Not run yet. Its result will follow.' };
    case 'wait':
      return {
        ...resolved,
        call: { ...verdict.call, waitingFor: verdict.waitingFor },
        note: WAITS[verdict.waitingFor],
      };
    case 'refuse':
      return { ...resolved, ...refusedAs(resolved.call, verdict.ending) };
  }
}
