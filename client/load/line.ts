// The messages whose turns have not begun: which is refused, which is held, and which goes to Temporal next.
// Temporal's queue serves in order of arrival, so it is kept short, and the waiting is done here, where senders take turns.
// No clock and no effects: times are passed in, in milliseconds.
import { elapse, newPace, type Pace, rateOf, windowOf, withBeginning } from './pace.js';

/** A message that would wait longer for its turn to begin is refused. */
const MAX_WAIT_MS = 10_000;
/** The work that may wait in Temporal: all senders' together, and one sender's beside others. */
const QUEUE_MS = { all: 1000, one: 50 };
const MIN_WINDOW = { all: 16, one: 3 };
/** A longer time in which no turn begins says nothing of how fast workers are. */
const MAX_MEASURED_SILENCE_MS = 1000;
/** How many messages may wait while no worker runs. */
const MAX_STALLED = 1000;
/** A message that one sent this much later has overtaken waits for something other than a free worker. */
const OVERTAKEN_MS = 5000;
/** A sender counts as alone when no other has been seen for this long. */
const ALONE_MS = 60_000;
const MAX_RETRY_AFTER_MS = 30_000;

/** `user` is empty for all messages that name none. */
export interface Sender {
  assistant: string;
  user: string;
}

export interface Load {
  /** Turns that begin each second. */
  rate: number;
  /** No worker seems to run. */
  stalled: boolean;
  /** How many messages Temporal has. */
  sent: number;
  /** By assistant and user. */
  held: ReadonlyMap<string, ReadonlyMap<string, { length: number }>>;
}

export type Verdict = { kind: 'accept' } | { kind: 'refuse'; retryAfterMs: number };

/** Assistants take turns, and so do the users of each. A long queue therefore counts in full only against its sender. */
export function decide({ rate, stalled, sent, held }: Load, { assistant, user }: Sender): Verdict {
  const lengthsOf = (name: string) => [...(held.get(name)?.values() ?? [])].map(({ length }) => length);
  const servedIn = (rounds: number, lengths: number[]) => lengths.reduce((sum, n) => sum + Math.min(n, rounds), 0);
  const inAssistant = servedIn((held.get(assistant)?.get(user)?.length ?? 0) + 1, lengthsOf(assistant));
  const others = [...held.keys()].flatMap((name) => (name === assistant ? [] : servedIn(Infinity, lengthsOf(name))));
  const ahead = sent + inAssistant + servedIn(inAssistant + 1, others);

  const room = stalled ? MAX_STALLED : Math.max(MIN_WINDOW.all, (rate * MAX_WAIT_MS) / 1000);
  if (ahead < room) return { kind: 'accept' };
  // By then half the queue is gone. Callers that came back sooner would cost more than they could gain.
  return { kind: 'refuse', retryAfterMs: Math.min((ahead * 1000) / rate / 2, MAX_RETRY_AFTER_MS) };
}

export class Line<Entry extends Sender> {
  /** In the order in which they are served. */
  private readonly held = new Map<string, Map<string, Entry[]>>();
  /** When each was sent, oldest first. */
  private readonly sent = new Map<Entry, number>();
  private pace: Pace;
  /** When a turn last began, or the wait for one did. */
  private movedAt = 0;
  private stalled = false;
  private latest?: Sender;
  /** When two messages in a row last differed in it. */
  private readonly variedAt = { assistant: -Infinity, user: -Infinity };

  constructor(now: number) {
    this.pace = newPace(now);
  }

  get isHolding(): boolean {
    return this.held.size > 0;
  }

  load(now: number): Load {
    const measuredUntil = Math.min(now, Math.max(this.pace.at, this.movedAt + MAX_MEASURED_SILENCE_MS));
    this.pace = elapse(elapse(this.pace, measuredUntil, this.isHolding), now, false);
    return { rate: rateOf(this.pace), stalled: this.stalled, sent: this.sent.size, held: this.held };
  }

  hold(entry: Entry, now: number): void {
    this.load(now);
    for (const key of ['assistant', 'user'] as const) {
      if (this.latest && this.latest[key] !== entry[key]) this.variedAt[key] = now;
    }
    this.latest = entry;
    const users = this.held.get(entry.assistant) ?? new Map<string, Entry[]>();
    this.held.set(entry.assistant, users.set(entry.user, [...(users.get(entry.user) ?? []), entry]));
  }

  /** Takes the entries that may go to Temporal now. */
  *due(now: number): Generator<Entry> {
    this.load(now);
    for (let entry = this.next(now); entry; entry = this.next(now)) {
      this.send(entry, now);
      yield entry;
    }
  }

  /** Counts a held entry as sent, whether or not it is due. */
  send(entry: Entry, now: number): void {
    this.load(now);
    const users = this.held.get(entry.assistant);
    const queue = users?.get(entry.user);
    if (!users || !queue?.includes(entry)) return;
    queue.splice(queue.indexOf(entry), 1);
    toBack(users, entry.user, queue.length > 0);
    toBack(this.held, entry.assistant, users.size > 0);
    if (this.sent.size === 0) this.movedAt = now;
    this.sent.set(entry, now);
  }

  /** The turn of a sent entry has begun. Gives the entries that no longer count: it, and those it has overtaken. */
  begin(entry: Entry, now: number): Entry[] {
    const sentAt = this.sent.get(entry);
    if (sentAt === undefined) return [];
    this.load(now);
    this.pace = withBeginning(this.pace, now - sentAt, this.isHolding);
    this.movedAt = now;
    this.stalled = false;
    const ended = [entry];
    for (const [other, at] of this.sent) {
      if (sentAt - at < OVERTAKEN_MS) break;
      ended.push(other);
    }
    for (const each of ended) this.drop(each);
    return ended;
  }

  /** For a sent entry whose turn will not be seen to begin. */
  drop(entry: Entry): void {
    this.sent.delete(entry);
  }

  /** For how long no turn has begun, and the entry that has waited longest for one. */
  silence(now: number): { ms: number; oldest: Entry } | undefined {
    const [oldest] = this.sent.keys();
    return oldest && { ms: now - this.movedAt, oldest };
  }

  /** No worker runs, so messages are safer in Temporal than here. Nothing is held until a turn begins. */
  stall(): void {
    this.stalled = true;
  }

  private next(now: number): Entry | undefined {
    const window = (whose: 'all' | 'one') =>
      this.stalled ? Infinity : Math.max(MIN_WINDOW[whose], windowOf(this.pace, QUEUE_MS[whose]));
    if (!this.isHolding || this.sent.size >= window('all')) return undefined;
    const isAlone = (key: keyof Sender) => now - this.variedAt[key] > ALONE_MS;
    const isFull = (isTheirs: (sent: Sender) => boolean) =>
      [...this.sent.keys()].filter(isTheirs).length >= window('one');

    for (const [assistant, users] of this.held) {
      if (!isAlone('assistant') && isFull((sent) => sent.assistant === assistant)) continue;
      for (const [user, [first]] of users) {
        // A named user is never taken to be alone: the first message of another must not find a queue.
        const isWholeCrowd = user === '' && isAlone('user');
        if (isWholeCrowd || !isFull((sent) => sent.assistant === assistant && sent.user === user)) return first;
      }
    }
    return undefined;
  }
}

function toBack<Value>(map: Map<string, Value>, key: string, stays: boolean): void {
  const value = map.get(key);
  map.delete(key);
  if (stays && value) map.set(key, value);
}
