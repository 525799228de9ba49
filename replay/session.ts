// The conversations of a batch that are under way. Temporal may run a step twice, so each method can be repeated.
import { Context } from '@temporalio/activity';
import { conversationIdOf } from '../protocol/names.js';
import type { BatchActivities, Sources } from '../protocol/replay.js';
import type { Outcome } from './outcome.js';
import { type Line, Playback, type Take } from './playback.js';

export interface SessionOptions {
  id: string;
  lines: AsyncIterator<Line>;
  sources: Sources;
  hasPolicy: boolean;
  /** Once the live model has cost this much, no further turn begins. */
  budgetUsd?: number;
  /** `outcome` is missing for a conversation that the budget cut short. */
  onEnd(conversationId: string, outcome: Outcome | undefined): Promise<void>;
}

export class Session implements BatchActivities {
  spentUsd = 0;
  private readonly opening = new Map<number, Promise<Playback | undefined>>();
  private readonly open = new Map<string, Playback>();

  constructor(private readonly options: SessionOptions) {}

  get overBudget(): boolean {
    return this.spentUsd >= (this.options.budgetUsd ?? Infinity);
  }

  get unfinished(): string[] {
    return [...this.open.keys()];
  }

  /** Of the conversation whose activity is running, as are `playback` and `take`. */
  get conversationId(): string {
    return conversationIdOf(Context.current().info.workflowExecution?.workflowId ?? '');
  }

  get playback(): Playback {
    const playback = this.open.get(this.conversationId);
    if (!playback) throw new Error('This conversation is not being replayed.');
    return playback;
  }

  get take(): Take {
    const { current } = this.playback;
    if (!current) throw new Error('No turn of this conversation has been admitted.');
    return current;
  }

  turnOver: BatchActivities['turnOver'] = async ({ ended, next }) => {
    if (ended !== undefined) await this.close(ended);
    if (next === undefined) return undefined;
    if (!this.opening.has(next)) this.opening.set(next, this.read(next));
    const playback = await this.opening.get(next);
    return playback && { conversationId: this.idOf(next), inbox: playback.inbox };
  };

  private idOf(number: number): string {
    return `${this.options.id}-${number}`;
  }

  private async read(number: number): Promise<Playback | undefined> {
    const line = this.overBudget ? undefined : await this.options.lines.next();
    if (!line || line.done) return undefined;
    const playback = new Playback(line.value, this.options);
    this.open.set(this.idOf(number), playback);
    return playback;
  }

  private async close(number: number): Promise<void> {
    const id = this.idOf(number);
    const playback = this.open.get(id);
    this.open.delete(id);
    this.opening.delete(number);
    if (playback) await this.options.onEnd(id, playback.close());
  }
}
