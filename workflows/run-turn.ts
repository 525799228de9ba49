// One turn: admit the item, then do what the gate asks until it has a reply to commit.
import { condition, log, workflowInfo } from '@temporalio/workflow';
import { afterReply, type Call, type Conversation } from '../protocol/conversation.js';
import type { Draft } from '../protocol/draft.js';
import { conversationIdOf } from '../protocol/names.js';
import type { Message } from '../protocol/signals.js';
import { type Admission, type Item, MODEL, type StepRef } from '../protocol/steps.js';
import { advance, type Event, newTurn, type RanCall, type Transition, type Turn } from './gate/index.js';
import type { Inbox } from './inbox.js';
import { hasLongTasks, isOvertaken, runStep } from './steps.js';
import { commitSummary, proposeSummary } from './story.js';

/** How long a turn waits for a steering message that the store has announced. */
const STEER_WAIT_MS = 2000;

/** What outlives a turn. `conversation` is kept current, for the `state` query. */
export interface Live {
  conversation: Conversation;
  inbox: Inbox;
}

export function refTo({ turn, storeId }: Conversation, messageId: string): StepRef {
  const { workflowId, runId } = workflowInfo();
  return { conversationId: conversationIdOf(workflowId), turn: turn + 1, messageId, runId, storeId };
}

export async function runTurn(live: Live, item: Item, again?: true): Promise<void> {
  const ref = refTo(live.conversation, item.id);
  const request = { conversation: withoutText(live.conversation), item, again };
  const admission = await runStep('admit', { ref, request, summary: `Admit ${item.name}` });
  const conversation = catchUp(live.conversation, admission);
  live.conversation = conversation;
  const { admitted } = admission;
  if (!admitted || !conversation.limits) return;

  try {
    await new TurnRun(live, newTurn({ conversation, limits: conversation.limits, item, admitted })).run();
  } catch (error) {
    if (!isOvertaken(error)) throw error;
    // After a crash the store can hold a commit that history does not. Admission then finds it, and loads its state.
    live.conversation = conversation;
    await runTurn(live, item, true);
  }
}

function catchUp(known: Conversation, { load, storeId, limits }: Admission): Conversation {
  const conversation = load ?? known;
  return { ...conversation, storeId: storeId ?? conversation.storeId, limits: limits ?? conversation.limits };
}

/** A regular activity's input is kept in history, which has the last reply already. */
function withoutText(conversation: Conversation): Conversation {
  const { lastReply } = conversation;
  return lastReply ? { ...conversation, lastReply: { ...lastReply, text: '', output: undefined } } : conversation;
}

class TurnRun {
  private readonly ref: StepRef;
  private readonly heard: string[] = [];
  private justRan: RanCall[] = [];

  constructor(
    private readonly live: Live,
    private turn: Turn,
  ) {
    this.ref = refTo(turn.conversation, turn.item.id);
  }

  async run(): Promise<void> {
    let event: Event = { type: 'admitted' };
    for (;;) {
      const [turn, effect] = this.advance(event);
      this.turn = turn;
      this.justRan = event.type === 'executed' ? event.calls : [];
      if (effect.type === 'commit') return this.commit(effect.draft);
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
    const { conversation, step, closed, item, ran } = this.turn;
    const { inbox } = this.live;
    const unheard = () => inbox.steering().find(({ id }) => !this.heard.includes(id));
    const steering = step + ran.length > 0 && !item.cancelled ? unheard() : undefined;
    if (steering) return (await this.join(steering)) ?? this.propose(mustAnswer);

    const request = { conversation: withoutText(conversation), step, closed, mustAnswer, heard: this.heard };
    const regular = hasLongTasks() || conversation.slow.includes(MODEL);
    const options = { ref: this.ref, request, regular, summary: proposeSummary(this.turn, this.justRan) };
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
    const { admitted } = await runStep('admit', { ref: this.ref, request, summary: 'Admit a steering message' });
    return admitted && { type: 'joined', message: item.payload as Message };
  }

  private async execute(calls: Call[]): Promise<Event> {
    return { type: 'executed', calls: await Promise.all(calls.map((call) => this.executeOne(call))) };
  }

  private async executeOne(call: Call): Promise<RanCall> {
    const { conversation, item, recovering } = this.turn;
    const { owner, context, slow } = conversation;
    const write = call.effect === 'write';
    if (item.cancelled && !recovering) return { ...call, status: 'skipped', unrecorded: true };

    const regular = !call.client && (write || hasLongTasks() || slow.includes(call.tool));
    const summary = `${write ? 'Write' : 'Read'}: ${call.tool}`;
    const run = () => runStep('execute', { ref: this.ref, request: { call, owner, context }, regular, summary });
    // A write is never abandoned: only its own step can say whether it went out.
    const result = await unlessFailed(write ? run() : this.live.inbox.untilCancelled(run));
    if (result) return { ...call, ...result };
    return { ...call, status: write ? 'unknown' : item.cancelled ? 'skipped' : 'failed', unrecorded: true };
  }

  private async commit(draft: Draft): Promise<void> {
    const silent = draft.parts.length === 0;
    const { conversation } = this.turn;
    const request = { conversation: silent ? conversation : { ...conversation, lastReply: undefined }, draft };
    const committed = await runStep('commit', {
      ref: this.ref,
      request,
      summary: commitSummary(this.turn, this.justRan, draft),
    });
    this.live.conversation = afterReply(conversation, { ...committed, silent });
  }
}

/** A step that was cancelled, or has used up its attempts, costs its turn and nothing more. */
function unlessFailed<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error: unknown) => (isOvertaken(error) ? Promise.reject(error) : undefined));
}
