// An admitted turn: does what the gate asks until it has a reply to commit.
import { condition, log } from '@temporalio/workflow';
import { afterReply, type Call, type Conversation } from '../protocol/conversation.js';
import type { Draft } from '../protocol/draft.js';
import type { Message } from '../protocol/signals.js';
import type { Early, Item, StepRef } from '../protocol/steps.js';
import { advance, type Event, type RanCall, type Transition, type Turn } from './gate/index.js';
import type { Inbox } from './inbox.js';
import { planExecute, planPropose, withoutText } from './plan.js';
import { isOvertaken, refTo, runAdmit, runStep, unlessFailed } from './steps.js';
import { commitSummary, proposeSummary } from './story.js';

/** How long a turn waits for a steering message that the store has announced. */
const STEER_WAIT_MS = 2000;

/** What outlives a turn. `conversation` is kept current, for the `state` query. */
export interface Live {
  conversation: Conversation;
  inbox: Inbox;
}

export class TurnLoop {
  /** The writes that this turn has set off. */
  readonly begun: Call[] = [];
  private readonly ref: StepRef;
  private readonly heard: string[] = [];
  /** Calls whose outcome no step's summary has told yet. */
  private untold: RanCall[] = [];

  constructor(
    private readonly live: Live,
    private turn: Turn,
    private readonly ahead: Record<string, Early> = {},
  ) {
    this.ref = refTo(turn.conversation, turn.item.id);
  }

  async run(): Promise<void> {
    let event: Event = { type: 'admitted' };
    for (;;) {
      const [turn, effect] = this.advance(event);
      if (event.type === 'executed') this.untold.push(...event.calls);
      if (effect.type === 'commit') return this.commitOrFail(turn, effect.draft);
      this.turn = turn;
      this.live.conversation = turn.conversation;
      event = effect.type === 'propose' ? await this.propose(effect.mustAnswer) : await this.execute(effect.calls);
    }
  }

  /** Left to Temporal, a fault in the gate would fail the workflow task for ever, and block every later message. */
  private advance(event: Event): Transition {
    try {
      return advance(this.turn, event);
    } catch (error) {
      log.error('The gate failed', { error });
      return advance(this.turn, { type: 'stopped', why: 'error' });
    }
  }

  private async propose(mustAnswer: boolean): Promise<Event> {
    const { step, item, ran } = this.turn;
    const { inbox } = this.live;
    const unheard = () => inbox.steering().find(({ id }) => !this.heard.includes(id));
    const steering = step + ran.length > 0 && !item.cancelled ? unheard() : undefined;
    if (steering) return (await this.join(steering)) ?? this.propose(mustAnswer);

    const { key, request, regular } = planPropose(this.turn, mustAnswer, this.heard);
    const early = this.ahead[key];
    const summary = proposeSummary(this.turn, early ? [] : this.untold.splice(0));
    const options = { ref: this.ref, request, early, summary, regular };
    const result = await unlessFailed(inbox.untilCancelled(() => runStep('propose', options)));
    if (item.cancelled) return { type: 'stopped', why: 'cancelled' };
    if (!result || 'stop' in result) return { type: 'stopped', why: result?.stop ?? 'error' };
    if (!('steer' in result)) return { type: 'proposed', proposed: result };

    // No signal is delivered while local activities follow one another. Waiting lets this one in.
    const arrived = await condition(() => unheard() !== undefined, STEER_WAIT_MS);
    if (!arrived) this.heard.push(result.steer);
    return this.propose(mustAnswer);
  }

  /** A message that cannot join gets a turn of its own later. */
  private async join(item: Item): Promise<Event | undefined> {
    this.heard.push(item.id);
    const request = { conversation: withoutText(this.turn.conversation), item, joining: true } as const;
    const joined = await unlessFailed(runAdmit({ ref: this.ref, request, summary: 'Admit a steering message' }));
    return joined?.admitted && { type: 'joined', message: item.payload as Message };
  }

  private async execute(calls: Call[]): Promise<Event> {
    return { type: 'executed', calls: await Promise.all(calls.map((call) => this.executeOne(call))) };
  }

  private async executeOne(call: Call): Promise<RanCall> {
    const { item, recovering } = this.turn;
    const write = call.effect === 'write';
    if (item.cancelled && !recovering) return { ...call, status: 'skipped', unrecorded: true };

    if (write) this.begun.push(call);
    const { key, request, regular } = planExecute(this.turn, call);
    const summary = `${write ? 'Write' : 'Read'}: ${call.tool}`;
    const run = () => runStep('execute', { ref: this.ref, request, early: this.ahead[key], summary, regular });
    // A write is never abandoned: only its own step can say whether it went out.
    const result = await unlessFailed(write ? run() : this.live.inbox.untilCancelled(run));
    if (result) return { ...call, ...result };
    return { ...call, status: write ? 'unknown' : item.cancelled ? 'skipped' : 'failed', unrecorded: true };
  }

  /** A reply that cannot be worded or stored gives way to an `error` one, so that the next turn can begin. */
  private async commitOrFail(turn: Turn, draft: Draft): Promise<void> {
    try {
      await this.commit(turn, draft);
    } catch (error) {
      const [failed, effect] = advance(turn, { type: 'stopped', why: 'error' });
      if (isOvertaken(error) || effect.type !== 'commit') throw error;
      await this.commit(failed, effect.draft);
    }
  }

  private async commit(turn: Turn, draft: Draft): Promise<void> {
    const silent = draft.parts.length === 0;
    const { conversation } = turn;
    const request = { conversation: silent ? conversation : { ...conversation, lastReply: undefined }, draft };
    const committed = await runStep('commit', {
      ref: this.ref,
      request,
      summary: commitSummary(turn, this.untold, draft),
    });
    this.live.conversation = afterReply(conversation, { ...committed, silent });
  }
}
