// The one loop: a signal is admitted, and then the workflow does what the gate asks until there is a reply to commit.
import { condition, log, sleep, workflowInfo } from '@temporalio/workflow';
import { type Call, isRunning } from '../protocol/call.js';
import { afterReply, type Conversation } from '../protocol/conversation.js';
import type { Draft } from '../protocol/draft.js';
import type { Refusal } from '../protocol/refusal.js';
import type { Message } from '../protocol/signals.js';
import {
  type Admission,
  type AdmitRequest,
  type Item,
  MODEL,
  type ProposeRequest,
  type StepRef,
} from '../protocol/steps.js';
import { advance, type Event, newTurn, type Transition, type Turn } from './gate/index.js';
import type { Inbox } from './inbox.js';
import { catchUp, owesReport, recover } from './recovery.js';
import { isStale, refTo, runStep, unlessFailed } from './steps.js';
import { commitSummary, proposeSummary, type Refused } from './story.js';

/** How long a turn waits for a steering message that the store has announced. */
const STEER_WAIT_MS = 2000;

export const UNHANDLED: Refusal = {
  code: 'internal',
  detail: "Errand failed on this signal. The worker's log has the cause.",
};

/** What outlives a turn. `conversation` is kept current, for the `state` query. */
export interface Live {
  conversation: Conversation;
  inbox: Inbox;
  /** The store has erased the conversation, so the run must end. */
  forgotten?: true;
  /** The latest signal, if it was refused. */
  refused?: Refused;
  /** No timer begins a turn before this, since the worker lacked the conversation's assistant. */
  restsUntil: number;
}

/** Gives why the item got no turn, if it was refused. `dispatched` are the writes of an earlier try at the turn. */
export async function runTurn(live: Live, item: Item, dispatched?: Call[]): Promise<Refusal | undefined> {
  const known = live.conversation;
  let loop: TurnLoop | undefined;
  try {
    const restart = dispatched && { wrote: dispatched.length > 0 };
    const admission = await admit(refTo(known, item.id), { conversation: known, item, restart }, `Admit ${item.name}`);
    const { admitted, recovery, slow, refusal } = admission;
    const conversation = catchUp(known, admission);
    if (!admitted && owesReport(admission) && item.name !== 'expire') {
      // The next signal may be the "yes" that sent the write. Its own admission loads the state, and its reply reports.
      if (live.inbox.items.length === 0) await runTurn(live, expiry(conversation));
      return refusal;
    }
    live.conversation = conversation;
    if (recovery?.kind === 'forgotten') live.forgotten = true;
    if (!admitted || !conversation.limits) return refusal;
    const turn = newTurn({ conversation, limits: conversation.limits, item, admitted });
    loop = new TurnLoop(live, recover(turn, recovery, known, dispatched), new Set(slow));
    await loop.run();
    return undefined;
  } catch (error) {
    live.conversation = known;
    // After a crash the store can hold a commit that history does not. Admission then finds it, and loads its state.
    if (isStale(error)) return runTurn(live, item, dispatched?.length ? dispatched : (loop?.dispatched ?? dispatched));
    log.error('A turn failed', { error });
    await refuse(live, [item.id], UNHANDLED);
    return UNHANDLED;
  }
}

/** What begins a turn that no signal asked for. */
export function expiry({ turn }: Conversation): Item {
  return { id: `expire-${workflowInfo().runId}-${turn}`, name: 'expire', payload: {}, receivedAt: Date.now() };
}

/** Tells the senders of signals that they get no turn. */
export async function refuse({ conversation }: Live, messageIds: string[], refusal: Refusal): Promise<void> {
  const options = {
    ref: refTo(conversation, ''),
    request: { messageIds, refusal },
    summary: `Refuse: ${refusal.code}`,
  };
  // A regular activity starts only once history has the refusal, so no rerun can accept the signal after all.
  await unlessFailed(runStep('refuse', { ...options, regular: true }));
}

async function admit(ref: StepRef, { conversation, ...rest }: AdmitRequest, summary: string): Promise<Admission> {
  const { firstExecutionRunId, runId } = workflowInfo();
  const firstRunId = firstExecutionRunId === runId ? undefined : firstExecutionRunId;
  const admission = await runStep('admit', {
    ref,
    request: { ...rest, conversation: withoutText(conversation), firstRunId },
    summary,
  });
  if (admission.payload) Object.assign(rest.item, { payload: admission.payload, marked: true });
  return admission;
}

/** A regular activity's input is kept in history, which has the last reply already. */
function withoutText(conversation: Conversation): Conversation {
  const { lastReply } = conversation;
  return lastReply
    ? { ...conversation, lastReply: { ...lastReply, text: '', output: undefined, pending: [] } }
    : conversation;
}

class TurnLoop {
  /** The writes that this turn has set off. */
  readonly dispatched: Call[] = [];
  private readonly ref: StepRef;
  private readonly heard: string[] = [];
  /** A long local step has run, and no signal is delivered until its workflow task ends. */
  private holdsSignals = false;
  /** The turn as it was when a step's summary last told the outcomes of its calls. */
  private told: Turn;

  /** `slow` names the tools, and the model, whose steps run as regular activities. */
  constructor(
    private readonly live: Live,
    private turn: Turn,
    private readonly slow: Set<string>,
  ) {
    this.ref = refTo(turn.conversation, turn.item.id);
    this.told = turn;
  }

  async run(): Promise<void> {
    let event: Event = { type: 'admitted' };
    for (;;) {
      const [turn, effect] = this.advance(event);
      if (effect.type === 'commit') return this.commitOrFail(turn, effect.draft);
      const calls = effect.type === 'execute' ? [...effect.calls, ...turn.queue] : [];
      if (this.holdsSignals && calls.some(({ effect }) => effect === 'write')) {
        // A bare `cancel` that came meanwhile must be heard before the write leaves.
        await sleep(1, { summary: 'Let signals in' });
        this.holdsSignals = false;
        // The outcomes of calls must still reach the gate. `execute` then skips the write.
        if (event.type === 'proposed') event = this.cancellation() ?? event;
        continue;
      }
      this.turn = turn;
      this.live.conversation = turn.conversation;
      event =
        effect.type === 'propose'
          ? await this.propose(effect.only)
          : { type: 'executed', results: await Promise.all(effect.calls.map((call) => this.execute(call))) };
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

  private cancellation(): Event | undefined {
    const { cancelled } = this.turn.item;
    return cancelled && { type: 'stopped', why: cancelled === 'turn' ? 'stopped' : 'cancelled' };
  }

  private async propose(only: ProposeRequest['only']): Promise<Event> {
    const { conversation, step, item, ran, closed } = this.turn;
    const { inbox } = this.live;
    const unheard = () => inbox.steering().find(({ id }) => !this.heard.includes(id));
    const steering = step + ran.length > 0 && !item.cancelled ? unheard() : undefined;
    if (steering) return (await this.join(steering)) ?? this.propose(only);

    // Only a turn's first proposal can refer to the last reply.
    const brief = step === 0 ? withoutText(conversation) : { ...conversation, lastReply: undefined };
    const request = { conversation: { ...brief, notices: undefined }, step, closed, only, heard: this.heard };
    const options = {
      ref: this.ref,
      request,
      summary: proposeSummary(this.turn, this.told),
      regular: this.slow.has(MODEL),
    };
    this.told = this.turn;
    const result = await unlessFailed(inbox.untilCancelled(() => runStep('propose', options)));
    const cancellation = this.cancellation();
    if (cancellation) return cancellation;
    if (!result || 'stop' in result) return { type: 'stopped', why: result?.stop ?? 'error' };
    if (!('steer' in result)) {
      if (result.slow) this.slow.add(MODEL);
      if (result.long && !options.regular) this.holdsSignals = true;
      return { type: 'proposed', proposed: result };
    }

    // No signal is delivered while local activities follow one another. Waiting lets this one in.
    const arrived = await condition(() => unheard() !== undefined, STEER_WAIT_MS);
    if (!arrived) this.heard.push(result.steer);
    return this.propose(only);
  }

  /** A message that cannot join gets a turn of its own later. */
  private async join(item: Item): Promise<Event | undefined> {
    this.heard.push(item.id);
    const request = { conversation: this.turn.conversation, item, joining: true } as const;
    const joined = await unlessFailed(admit(this.ref, request, 'Admit a steering message'));
    return joined?.admitted && { type: 'joined', message: (joined.payload ?? item.payload) as Message };
  }

  private async execute(call: Call): Promise<Extract<Event, { type: 'executed' }>['results'][number]> {
    const {
      item,
      unreported,
      conversation: { owner, context, language },
    } = this.turn;
    const write = call.effect === 'write';
    // For these the step sends nothing, and only records or reads an outcome.
    const isOut = isRunning(call) || unreported.includes(call.callId);
    if (item.cancelled && !isOut) return { call, result: { status: 'skipped', unrecorded: true } };

    // The run that sent an unreported write may yet commit its outcome, which a second try must not then call unknown.
    if (write && !unreported.includes(call.callId)) this.dispatched.push(call);
    // History must show that a write began before it is sent, and only a regular activity's start is recorded so.
    const regular = !isOut && !call.client && (write || this.slow.has(call.tool));
    const summary = `${isRunning(call) ? 'End' : write ? 'Write' : 'Read'}: ${call.tool}`;
    const run = () =>
      runStep('execute', { ref: this.ref, request: { call, owner, context, language }, summary, regular });
    // A write is never abandoned: only its own step can say whether it went out.
    const result = await unlessFailed(write || isOut ? run() : this.live.inbox.untilCancelled(run));
    if (result?.slow) this.slow.add(call.tool);
    if (result?.long && !regular) this.holdsSignals = true;
    return {
      call,
      result: result ?? { status: write ? 'unknown' : item.cancelled ? 'skipped' : 'failed', unrecorded: true },
    };
  }

  /** A reply that cannot be worded or stored gives way to an `error` one, so that the next turn can begin. */
  private async commitOrFail(turn: Turn, draft: Draft): Promise<void> {
    try {
      await this.commit(turn, draft);
    } catch (error) {
      const [failed, effect] = advance(turn, { type: 'stopped', why: 'error' });
      if (isStale(error) || effect.type !== 'commit') throw error;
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
      summary: commitSummary(turn, this.told, draft),
    });
    this.live.conversation = afterReply(conversation, { ...committed, silent });
  }
}
