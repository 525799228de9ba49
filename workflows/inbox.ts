// Signals in the order they came. Handlers only put them here, so that turns never interleave.
import { CancellationScope, CancelledFailure, workflowInfo } from '@temporalio/workflow';
import { MAX_INBOX_BYTES, MAX_INBOX_ITEMS, type SignalName } from '../protocol/names.js';
import { type Item, isCancellable } from '../protocol/steps.js';

/** Reads one field of a payload that may be anything. */
const peek = (payload: unknown, key: string): unknown => (payload as Record<string, unknown> | null | undefined)?.[key];
const bytesOf = ({ payload }: Item) => new TextEncoder().encode(JSON.stringify(payload) ?? '').length;

export class Inbox {
  /** The item whose turn is running. */
  current: Item | undefined;
  /** Ids that did not fit, whose senders have not been told yet. */
  readonly overflow: string[] = [];
  private readonly running = new Set<CancellationScope>();
  private received = 0;

  constructor(readonly items: Item[]) {}

  get busy(): boolean {
    return this.current !== undefined || this.items.length > 0;
  }

  receive(name: SignalName, payload: unknown): void {
    const given = peek(payload, 'id');
    const id = typeof given === 'string' ? given : `${workflowInfo().runId}-${++this.received}`;
    const ahead = this.current ? [this.current, ...this.items] : this.items;
    // A sender repeats a signal while it waits. Another user's use of the same id is left for admission to refuse.
    if (ahead.some((item) => item.id === id && peek(item.payload, 'userId') === peek(payload, 'userId'))) return;

    const item: Item = { id, name, payload, receivedAt: Date.now(), ...(ahead.length > 0 && { queued: true }) };
    if (name === 'cancel') this.cancel(ahead);
    if (this.fits(item)) this.items.push(item);
    else this.overflow.push(id.slice(0, 256));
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

  private cancel(ahead: Item[]): void {
    for (const item of ahead) if (isCancellable(item)) item.cancelled = true;
    for (const scope of this.running) scope.cancel();
  }

  private fits(item: Item): boolean {
    // A full inbox is when a cancel is needed most, so it has a little room of its own.
    const slack = item.name === 'cancel' ? 1.125 : 1;
    const bytes = this.items.reduce((sum, other) => sum + bytesOf(other), bytesOf(item));
    return this.items.length < MAX_INBOX_ITEMS * slack && bytes <= MAX_INBOX_BYTES * slack;
  }
}
