// The policy under replay. It runs on recorded facts, and where it cannot judge a call, the call goes on as recorded.

import { AsyncLocalStorage } from 'node:async_hooks';
import type { Policy, PolicyCall, ReadFact, Ruling } from '../protocol/policy.js';
import { ANY_KIND, marksOf } from '../protocol/private.js';
import { type Recorded, WITHHELD } from '../protocol/replay.js';
import type { Args } from '../protocol/reply.js';
import { isSubset } from './compare.js';
import type { Session } from './session.js';

type Read = { tool: string; args: Args };

/** Set while the policy reads a fact, which the catalog answers otherwise than a call. It lists the reads that it cannot. */
export const readingFact = new AsyncLocalStorage<{ unrecorded: Read[] }>();

const watching =
  (read: ReadFact, unrecorded: Read[]): ReadFact =>
  (tool, args) =>
    readingFact.run({ unrecorded }, () => read(tool, args));

export const recordedPolicy = (session: Session, live: Policy): Policy => ({
  covers: live.covers,

  async check(call, read) {
    const { take, playback } = session;
    const unrecorded: Read[] = [];
    const ruling = await live.check(call, watching(read, unrecorded));
    // The policy's arguments include the bound ones, which a recording leaves out.
    const isIt = ({ tool, args = {} }: Partial<Read>) => tool === call.tool && isSubset(args, call.args);
    const refusal = take.turn.recorded?.refusals?.find(isIt);
    const asRecorded = (): Ruling => {
      if (refusal) return { allowed: false, rule: refusal.rule, facts: ruling.facts };
      const approver = take.turn.expect?.pending?.some((wait) => isIt(wait) && wait.waitingFor === 'approver') ?? false;
      return { allowed: true, approver, quotas: [], facts: ruling.facts };
    };

    // A call that was listed once must not be refused again at its "yes".
    if (take.role === 'restore' || playback.reportedBefore(take).some(isIt)) return asRecorded();
    // The rules were given a private value, of which a recording has only the mark. A hand-written turn has the value.
    if (!take.turn.given && marksOf([ANY_KIND]).test(JSON.stringify(call.args))) return asRecorded();
    if (ruling.allowed) return withSharedLimit(session, ruling, refusal);
    const [lacking] = ruling.fault ? unrecorded : [];
    if (!lacking || refusal?.rule === ruling.rule) return ruling;
    take.unjudged.push({ ...shown(take.turn.expect, call, isIt), rule: ruling.rule, read: lacking });
    return asRecorded();
  },

  async setBy(call, result, { facts, read } = {}) {
    if (result === WITHHELD) throw new Error('The recorded result was withheld.');
    const unrecorded: Read[] = [];
    return live.setBy(call, result, { facts, read: read && watching(read, unrecorded) }).finally(() => {
      if (unrecorded.length > 0) session.take.notes.add('fact');
    });
  },

  async choicesFor(call, parameter, read) {
    const unrecorded: Read[] = [];
    return live.choicesFor(call, parameter, watching(read, unrecorded)).catch((error: unknown) => {
      if (unrecorded.length === 0) throw error;
      session.take.notes.add('fact');
      return undefined;
    });
  },
});

/** The call as the file has it, if it does. */
function shown(expected: Session['take']['turn']['expect'], call: PolicyCall, isIt: (call: Partial<Read>) => boolean) {
  const { args = call.args } = [...(expected?.calls ?? []), ...(expected?.pending ?? [])].find(isIt) ?? {};
  return { tool: call.tool, args };
}

/** What had filled a limit across conversations may not be in the file, so such a refusal stands. */
function withSharedLimit(
  { take }: Session,
  ruling: Extract<Ruling, { allowed: true }>,
  refusal: NonNullable<Recorded['refusals']>[number] | undefined,
): Ruling {
  const shared = ruling.quotas.filter(({ conversationId }) => conversationId === undefined);
  const quota = shared.find(({ rule }) => rule === refusal?.rule) ?? shared[0];
  if (!quota || !refusal?.rule.endsWith('.limit')) return ruling;
  take.notes.add('limit');
  return { allowed: false, rule: quota.rule, reason: quota.reason, facts: ruling.facts };
}
