// Gets one step's proposal.

import type { Wait } from '../../../protocol/call.js';
import type { Input } from '../../../protocol/signals.js';
import type { Proposal } from '../../../protocol/transcript.js';
import type { CallServices } from '../../calls/scope.js';
import { checkContextOf, type TurnContext } from '../../prompt/turn-context.js';
import type { Proposer } from '../../proposers/proposer.js';
import type { Pace } from '../pace.js';

export interface Proposing extends CallServices {
  proposer: Proposer;
  pace: Pace;
}

/** A decision that edits a call's arguments is a proposal of that call. */
export function editIn(
  input: Input,
  { conversation, step }: TurnContext,
): { wait: Wait; proposal: Proposal } | undefined {
  if (step > 0 || input.name !== 'decision' || input.payload.decision !== 'approve') return undefined;
  const { callId, args } = input.payload;
  const wait = conversation.waits.find((each) => each.callId === callId);
  if (!wait || !args) return undefined;
  return { wait, proposal: { by: 'caller', calls: [{ name: wait.tool, arguments: JSON.stringify(args) }] } };
}

export async function ask({ proposer }: Proposing, turn: TurnContext): Promise<Proposal> {
  const proposal = (await proposer(turn)) ?? { by: 'rules', ending: 'fallback' };
  turn.signal.throwIfAborted();
  const calls = turn.mustAnswer ? undefined : proposal.calls;
  const isEmpty = !calls?.length && !proposal.text && !proposal.answer;
  return { ...proposal, calls, ending: proposal.ending ?? (isEmpty ? 'outcomes' : undefined) };
}

/** Runs the slow input guardrails beside the proposers. Gives nothing if they block. */
export async function askScreened(
  services: Proposing,
  turn: TurnContext,
  onPassed: () => void,
): Promise<Proposal | undefined> {
  const blocked = new AbortController();
  const asking = ask(services, { ...turn, signal: AbortSignal.any([turn.signal, blocked.signal]) });
  const settled = asking.catch(() => {});
  const verdict = await services.checks.run('slowInput', turn.message?.text ?? '', checkContextOf(turn));
  turn.signal.throwIfAborted();
  if (!verdict.blocked) {
    onPassed();
    return asking;
  }
  blocked.abort();
  await settled;
  return undefined;
}
