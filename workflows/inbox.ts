// Signals in the order they came. Handlers only put them here, so that turns never interleave.

import { CancellationScope, CancelledFailure, workflowInfo } from '@temporalio/workflow';
import type { Conversation } from '../protocol/conversation.js';
import { MAX_INBOX_BYTES, MAX_INBOX_ITEMS, type SignalName } from '../protocol/names.js';
import type { Refusal } from '../protocol/refusal.js';
import { givenId, type Item, isCancellable, peek, signalId } from '../protocol/steps.js';
import { bytesOf } from './gate/turn.js';

export const INBOX_FULL: Refusal = {
  code: 'inbox_full',
  detail: `The conversation has ${MAX_INBOX_ITEMS} signals or ${MAX_INBOX_BYTES / 1024} KiB waiting. Send it again later.`,
};

const storeOf = ({ payload }: Item) => peek(peek(payload, 'stamp'), 'store');

/** Another deployment in the namespace uses the same workflow ids. Its signal must not be answered or stored here. */
const isForeign = (item: Item, storeId: unknown) => storeId !== undefined && (storeOf(item) ?? storeId) !== storeId;

const userOf = ({ payload }: Item) => peek(payload, 'userId');

/**
 * Admission refuses a stranger only after the turns ahead. Before it has seen an owner, the
 * first to write will be that.
 */
function isStranger(item: Item, owner: string | undefined, ahead: Item[]): boolean {
  const writers = ahead.filter(({ name }) => name === 'message' || name === 'notify').map(userOf);
  const rightful = owner ?? writers.find((user) => typeof user === 'string');
  return userOf(item) !== undefined && rightful !== undefined && userOf(item) !== rightful;
}

export class Inbox {
  /** The item whose turn is running. */
  current: Item | undefined;
  /** Ids that did not fit, whose senders have not been told yet. */
  readonly overflow: string[] = [];
  private readonly running = new Set<CancellationScope>();

  /** `unnamed` counts the signals that have come with no id, in this run and those that it continues. */
  constructor(
    readonly items: Item[],
    public unnamed = 0,
  ) {}

  get busy(): boolean {
    return this.current !== undefined || this.items.length > 0;
  }

  /** Gives the item whose turn will answer the signal, if one will. */
  receive(
    name: SignalName,
    payload: unknown,
    { storeId, turn, owner }: Conversation,
    after?: Item['after'],
  ): Item | undefined {
    const id = givenId(name, payload) ?? signalId(workflowInfo().firstExecutionRunId, ++this.unnamed, payload);
    const ahead = this.current ? [this.current, ...this.items] : this.items;
    const item: Item = { id, name, payload, receivedAt: Date.now(), after, ...(ahead.length > 0 && { queued: true }) };
    if (isForeign(item, storeId ?? (ahead[0] && storeOf(ahead[0])))) return undefined;
    // A sender repeats a signal while it waits. Another user's use of the same id is left for admission to refuse.
    const first = ahead.find((other) => other.id === id && userOf(other) === userOf(item));
    if (first) return first;

    const onlyTurn = peek(payload, 'only') === 'turn';
    // A cancel also travels through the store, and may have ended its turn before this signal
    // came. It must not stop the next.
    const isSpent = onlyTurn && Number(peek(peek(payload, 'stamp'), 'after')) < turn;
    if (name === 'cancel' && !isSpent && !isStranger(item, owner, ahead)) this.cancel(ahead, onlyTurn);
    if (!this.fits(item)) return void this.overflow.push(id.slice(0, 256));
    this.items.push(item);
    return item;
  }

  /** The next item. One from another deployment may have got in before the store was known. */
  take(storeId: string | undefined): Item | undefined {
    const item = this.items.shift();
    return item && isForeign(item, storeId) ? this.take(storeId) : item;
  }

  /** Messages that ask to join the running turn. They stay here, and are duplicates once it has committed with them. */
  steering(): Item[] {
    return this.items.filter(({ name, payload }) => name === 'message' && peek(payload, 'steer') === true);
  }

  /** Runs a step that a `cancel` stops, or that does not start after one. */
  async untilCancelled<T>(step: () => Promise<T>): Promise<T> {
    if (this.current?.cancelled) throw new CancelledFailure('The turn was cancelled');
    const scope = new CancellationScope();
    this.running.add(scope);
    try {
      return await scope.run(step);
    } finally {
      this.running.delete(scope);
    }
  }

  private cancel(ahead: Item[], onlyTurn: boolean): void {
    for (const item of ahead.slice(0, onlyTurn ? 1 : undefined).filter(isCancellable)) {
      item.cancelled = onlyTurn ? (item.cancelled ?? 'turn') : true;
    }
    for (const scope of this.running) scope.cancel();
  }

  fits(item: Pick<Item, 'name' | 'payload'>): boolean {
    // A full inbox is when a cancel is needed most, so it has a little room of its own.
    const slack = item.name === 'cancel' ? 1.125 : 1;
    const bytes = this.items.reduce((sum, other) => sum + bytesOf(other.payload), bytesOf(item.payload));
    return this.items.length < MAX_INBOX_ITEMS * slack && bytes <= MAX_INBOX_BYTES * slack;
  }
}
