// Sends signals at the pace at which the workers begin turns, and refuses a message that would wait too long.
import { setTimeout as sleep } from 'node:timers/promises';
import { assistantOf, TOP_LEVEL } from '../../protocol/assistant.js';
import { forUser } from '../../protocol/conversation.js';
import { OverloadedError } from '../errors.js';
import type { Feeds } from '../feeds.js';
import type { Sight } from '../look.js';
import type { Prepared } from '../prepare.js';
import type { Workflows } from '../workflows.js';
import { decide, Line, type Sender } from './line.js';

/** With no turn begun for this long, Temporal is asked why. A dead worker's conversations move to another sooner. */
const SILENCE_MS = 2500;
/** Workers that take tasks and begin no turn, as when the store is locked, count as absent after this long. */
const MAX_SILENCE_MS = 20_000;
const CHECK_EVERY_MS = 500;

/** The message that will begin an idle conversation's next turn. */
interface Ticket extends Sender {
  conversationId: string;
  /** Ends its wait in the line. */
  release(): void;
  /** Settles once it has been sent, or could not be. */
  sent: Promise<unknown>;
  watching: AbortController;
}

export interface Outgoing {
  conversationId: string;
  prepared: Prepared;
  before: Sight;
}

export type Throttle = ReturnType<typeof createThrottle>;

export function createThrottle(feeds: Feeds, workflows: Workflows) {
  const line = new Line<Ticket>(performance.now());
  const tickets = new Map<string, Ticket>();
  let isChecking = false;
  let dropping: Promise<void> | undefined;

  function releaseDue() {
    for (const ticket of line.due(performance.now())) ticket.release();
    if (line.isHolding && !isChecking) void checkWhileHolding();
  }

  /** A worker that is short of CPU is silent too, and must not be sent all that is held. But it does take its tasks. */
  async function checkWhileHolding() {
    for (isChecking = true; line.isHolding; releaseDue()) {
      await sleep(CHECK_EVERY_MS);
      await dropLost();
      const { ms = 0, oldest } = line.silence(performance.now()) ?? {};
      if (!oldest || ms < SILENCE_MS || !line.isHolding) continue;
      // If Temporal is down, the held messages should hear so together.
      const isUnserved = ms > MAX_SILENCE_MS || (await workflows.isUnserved(oldest.conversationId).catch(() => true));
      if (isUnserved && (line.silence(performance.now())?.ms ?? 0) >= ms) line.stall();
    }
    isChecking = false;
  }

  /** A message that was forgotten or terminated before its turn never begins one, and would take up room for good. */
  function dropLost(): Promise<void> {
    async function drop() {
      for (;;) {
        const { ms = 0, oldest } = line.silence(performance.now()) ?? {};
        if (!oldest || ms < SILENCE_MS) return;
        if (await oldest.sent.then(() => workflows.isBusy(oldest.conversationId)).catch(() => true)) return;
        end(oldest);
      }
    }
    dropping ??= drop().finally(() => (dropping = undefined));
    return dropping;
  }

  function hurry(ticket: Ticket) {
    line.send(ticket, performance.now());
    ticket.release();
  }

  function end(ticket: Ticket) {
    line.drop(ticket);
    ticket.watching.abort(null);
    if (tickets.get(ticket.conversationId) === ticket) tickets.delete(ticket.conversationId);
  }

  /** The conversation was idle, so its next event shows that a worker has taken it up. */
  async function watch(ticket: Ticket, { lastSeq }: Sight) {
    await ticket.sent;
    const following = { after: lastSeq, progress: true, signal: ticket.watching.signal };
    for await (const events of feeds.follow(ticket.conversationId, following)) {
      if (events.length > 0) return line.begin(ticket, performance.now()).forEach(end);
    }
  }

  function enqueue<Sent>({ conversationId, before }: Outgoing, sender: Sender, send: () => Promise<Sent>) {
    let release = () => {};
    const sent = new Promise<void>((resolve) => (release = resolve)).then(send);
    const ticket = { ...sender, conversationId, release, sent, watching: new AbortController() };
    tickets.set(conversationId, ticket);
    line.hold(ticket, performance.now());
    releaseDue();
    watch(ticket, before)
      .catch(() => end(ticket))
      .finally(releaseDue);
    return sent;
  }

  /** Another client may have accepted the message that this one repeats or steers. Only Temporal knows of it yet. */
  const isUnderWay = async ({ conversationId, before }: Outgoing) =>
    before.working || tickets.has(conversationId) || (await workflows.isBusy(conversationId));

  return {
    /** Runs `send` when the signal may go, telling it whether others are ahead. Throws `OverloadedError` if it may not. */
    async pass<Sent>(outgoing: Outgoing, send: (isBehind: boolean) => Promise<Sent>): Promise<Sent> {
      const { conversationId, prepared, before } = outgoing;
      const { conversation } = before;
      const { name, payload } = prepared.input;
      const mayAnswerConfirmation = conversation && forUser(conversation).length > 0;
      const isNewWork = name === 'message' && !mayAnswerConfirmation;

      if (isNewWork) {
        const sender = { assistant: assistantOf(before) ?? payload.assistant ?? TOP_LEVEL, user: payload.userId ?? '' };
        const verdict = decide(line.load(performance.now()), sender);
        if (verdict.kind === 'refuse') {
          void dropLost();
          const isExempt = (prepared.hasOwnId || payload.steer) && (await isUnderWay(outgoing));
          if (!isExempt) throw new OverloadedError(verdict.retryAfterMs);
        } else if (!before.working && !tickets.has(conversationId)) {
          return enqueue(outgoing, sender, () => send(false));
        }
      }

      // A conversation's signals keep their order, so a cancel takes the held message along that it is meant to stop.
      const earlier = tickets.get(conversationId);
      if (earlier && (!isNewWork || payload.steer)) hurry(earlier);
      await earlier?.sent.catch(() => {});
      return send(before.working || earlier !== undefined);
    },

    /** Hands Temporal the messages that are still held. */
    async flush(): Promise<void> {
      tickets.forEach(hurry);
      await Promise.allSettled([...tickets.values()].map(({ sent }) => sent));
    },
  };
}
