// Holds what Errand said against what the API, the users and the channel saw.
import { isDeepStrictEqual } from 'node:util';
import type { EndedCall } from '../../protocol/reply.js';
import type { CallRecord, TranscriptLine } from '../../store/store.js';
import type { Arrival } from './outside.js';
import type { User } from './user.js';

/** Everything that is known of one conversation once the run is over. */
export interface Evidence extends Pick<User, 'sent' | 'shown' | 'ends'> {
  arrivals: Arrival[];
  ordersRead: Set<string>;
  pushed: string[];
  transcript: Pick<TranscriptLine, 'role' | 'messageId' | 'text'>[];
  journal: Pick<CallRecord, 'callId' | 'status'>[];
}

export const violationsIn = (evidence: Evidence): string[] => [
  ...ofWrites(evidence),
  ...ofStatuses(evidence),
  ...ofReplies(evidence),
  ...ofJobs(evidence),
];

export const reportedIn = ({ sent, ends = [] }: Pick<User, 'sent' | 'ends'>): EndedCall[] =>
  [...sent.map(({ replies }) => replies[0]), ...ends].flatMap((reply) => reply?.calls ?? []);

function* ofWrites(evidence: Evidence) {
  const { arrivals, shown } = evidence;
  for (const [index, { product, quantity, confirmed, outOfTurn }] of arrivals.entries()) {
    if (arrivals.findIndex((other) => other.product === product) < index) yield `${product} arrived twice`;
    if (!confirmed || shown.get(product) !== quantity) yield `${product} arrived unconfirmed`;
    if (outOfTurn) yield `${product} arrived before the write ahead of it had succeeded`;
    if (!reportedIn(evidence).some(({ args }) => args.product === product)) yield `${product} arrived unreported`;
  }
}

function* ofStatuses(evidence: Evidence) {
  const { arrivals, ordersRead, journal } = evidence;
  for (const { callId, tool, args, status } of reportedIn(evidence)) {
    // The model repeats calls, so one product can have a call that was sent and a twin that was refused.
    const arrived = arrivals.filter((arrival) => arrival.callId === callId);
    const applied = arrived.some((arrival) => arrival.applied);
    const unsent = arrived.length === 0;
    const holds =
      tool === 'getOrder'
        ? status !== 'ok' || ordersRead.has(String(args.orderId))
        : { ok: applied, failed: !applied, denied: unsent, skipped: unsent, unknown: true }[status];
    if (!holds) yield `${args.product ?? args.orderId} was falsely reported ${status}`;
    const journaled = journal.find((entry) => entry.callId === callId)?.status;
    if (journaled !== status) yield `${callId} was reported ${status}, and is ${journaled} in the journal`;
  }
}

function* ofJobs(evidence: Evidence) {
  const { ends = [], transcript, pushed, journal } = evidence;
  for (const { callId, status } of journal) if (status === 'running') yield `${callId} is still running`;
  for (const { messageId, calls } of ends) {
    const lines = transcript.filter((line) => line.messageId === messageId);
    if (lines.length !== 1 || !pushed.includes(messageId)) yield `the end ${messageId} did not reach the user once`;
    for (const { callId } of calls) {
      if (reportedIn(evidence).filter((call) => call.callId === callId).length > 1)
        yield `${callId} was reported twice`;
    }
  }
}

function* ofReplies({ sent, ends = [], transcript, pushed }: Evidence) {
  const wasAsked = (id: string) => !ends.some(({ messageId }) => messageId === id);
  const expected = sent.flatMap(({ id, text, replies: [reply] }) => [
    ...(text === undefined ? [] : [['user', id, text]]),
    ['assistant', id, reply?.text],
  ]);
  const lines = transcript
    .filter(({ messageId }) => wasAsked(messageId))
    .map(({ role, messageId, text }) => [role, messageId, text]);
  if (!isDeepStrictEqual(lines, expected)) yield 'the transcript is not each message and its one reply, in order';
  // A channel may get a push again, under the same id.
  const ids = sent.map(({ id }) => id);
  if (!isDeepStrictEqual([...new Set(pushed)].filter(wasAsked), ids)) yield `the channel got ${pushed} for ${ids}`;

  for (const { id, text, replies } of sent) {
    const [reply] = replies;
    if (!reply) yield `${id} got no reply`;
    if (replies.some((other) => !isDeepStrictEqual(other, reply))) yield `${id} got different replies`;
    const others = reply?.calls.filter(({ tool, args }) => tool === 'getOrder' && !text?.includes(`${args.orderId}`));
    if (others?.length) yield `${id} got the answer to another question`;
  }
}

/** `arrivals` are those of one team. */
export function overLimit(arrivals: Arrival[], limit: number): string[] {
  const ordered = arrivals.reduce((sum, { applied, quantity }) => sum + (applied ? quantity : 0), 0);
  return ordered > limit ? [`${ordered} were ordered, past the limit of ${limit}`] : [];
}
