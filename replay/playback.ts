// One conversation while it is replayed: the items of its inbox, and what came of each turn.
import type { Quota } from '../protocol/policy.js';
import type { Script, ScriptTurn, Sources } from '../protocol/replay.js';
import type { Message } from '../protocol/signals.js';
import type { Item } from '../protocol/steps.js';
import { isSubset } from './compare.js';
import { type Ending, judge, type Observed } from './judge.js';
import type { Outcome, RuledCall, TurnOutcome } from './outcome.js';
import { isMoot, stillAwaited } from './unasked.js';

/** Between turns that do not say when they were sent. */
const USUAL_GAP_MS = 1000;

export interface Line {
  number: number;
  script: Script;
}

/** One go at a turn. */
export interface Take extends Observed {
  id: string;
  /** The turn's place in its conversation. */
  index: number;
  at: number;
  /**
   * `trial` is the one that is judged. `restore` plays the recording after a trial that was not kept: a live one
   * that differed, or one in which the policy refused a recorded call.
   * `lapse` stands for the timer that would have rung in a gap between hand-written turns.
   */
  role: 'trial' | 'restore' | 'lapse';
  /** The steps that have asked for the model's response. */
  askedAt: Set<number>;
  /** The `given` results that calls have had. */
  used: Set<object>;
  /** The recorded results and facts that it has used. */
  served: Set<{ body?: string }>;
  done: boolean;
}

export class Playback {
  readonly inbox: Item[] = [];
  /** By the id of an item: its take and, for one that steers the take, its message. */
  readonly cues = new Map<string, { take: Take; joined?: Message }>();
  /** The take that was admitted last. */
  current: Take | undefined;
  /** The budget ran out before its last turn. */
  abandoned = false;
  private readonly outcomes: TurnOutcome[] = [];
  /** What calls took of limits across conversations, by `callId`. */
  private readonly taken = new Map<string, { take: Take; quotas: Quota[]; always: boolean }>();

  constructor(
    readonly line: Line,
    private readonly options: { sources: Sources; hasPolicy: boolean },
  ) {
    const { sources } = options;
    let at = Date.now();
    for (const [index, turn] of line.script.turns.entries()) {
      at = turn.at === undefined ? at + USUAL_GAP_MS : new Date(turn.at).getTime();
      const gap = index > 0 && turn.at !== undefined && !turn.recorded && turn.signal !== 'expire';
      if (gap) this.queue({ index, turn: { signal: 'expire' }, at, role: 'lapse', sources });
      this.queue({ index, turn, at, role: 'trial', sources });
      if (this.canRestore(turn)) {
        this.queue({ index, turn, at, role: 'restore', sources: { model: 'recorded', tools: 'recorded' } });
      }
    }
  }

  /** Whether the take's turn has gone astray, so that the recording is kept in its place. */
  strayed({ index, turn }: Take): boolean {
    const { difference, refusals } = this.outcomes[index] ?? {};
    return this.canRestore(turn) && (this.isLive ? difference : refusals) !== undefined;
  }

  /** Ends a trial unplayed, and gives true, if its turn only answered a confirmation that is no longer asked for. */
  passOver(take: Take): boolean {
    const { index, turn, before } = take;
    before.unasked = stillAwaited(this.outcomes[index - 1]?.unasked ?? [], { pending: before.pending });
    before.waiting = this.outcomes[index - 1]?.reply?.pending ?? [];
    if (!isMoot(turn.expect ?? {}, before.unasked, before.pending)) return false;
    this.end(take, { moot: true });
    return true;
  }

  /** Calls that an earlier turn has listed as refused or unjudged, and that were still waiting when this one began. */
  reportedBefore({ index }: Take): RuledCall[] {
    const waiting = this.line.script.turns[index - 1]?.expect?.pending ?? [];
    return this.outcomes
      .slice(0, index)
      .flatMap(({ refusals = [], unjudged = [] }) => [...refusals, ...unjudged])
      .filter(({ tool, args }) => waiting.some((wait) => isSubset({ tool, args }, wait)));
  }

  /** `always` is for a read, which counts even if it fails. Hand-written conversations are tests, each on its own. */
  took(callId: string, quotas: Quota[], { always = false } = {}): void {
    const shared = quotas.filter(({ conversationId }) => conversationId === undefined);
    const take = this.current;
    if (take?.turn.recorded && shared.length > 0) this.taken.set(callId, { take, quotas: shared, always });
  }

  /** The first ending of a take stands, since Temporal may run a step again. */
  end(take: Take, ending: Ending): void {
    take.done = true;
    if (take.role === 'trial') this.outcomes[take.index] ??= judge(take, ending);
  }

  /** Nothing for a conversation that was abandoned. */
  close(): Outcome | undefined {
    const { number, script } = this.line;
    if (this.abandoned) return undefined;
    for (const { take } of this.cues.values())
      this.end(take, { refusal: 'Errand failed on it. The log has the cause.' });
    this.addShares();
    return { line: number, id: script.id ?? `line ${number}`, turns: this.outcomes };
  }

  private addShares(): void {
    // A later turn may end a call, or settle it.
    const calls = new Map(
      this.outcomes
        .flatMap(({ reply }) => [...(reply?.pending ?? []), ...(reply?.calls ?? [])])
        .map((call) => [call.callId, call]),
    );
    for (const [callId, { take, quotas, always }] of this.taken) {
      const [call, outcome] = [calls.get(callId), this.outcomes[take.index]];
      if (!call || !outcome) continue;
      const counts = always || !('status' in call) || (call.status !== 'failed' && call.status !== 'skipped');
      if (counts)
        outcome.shares = [...(outcome.shares ?? []), { tool: call.tool, args: call.args, at: take.at, quotas }];
    }
  }

  private get isLive(): boolean {
    return Object.values(this.options.sources).includes('live');
  }

  private canRestore({ recorded, expect }: ScriptTurn): boolean {
    const mayBeRefused = this.options.hasPolicy && Boolean(expect?.calls?.length || expect?.pending?.length);
    return recorded !== undefined && (this.isLive || mayBeRefused);
  }

  /** Admission supplies each payload, so no user's words enter the history of the batch. */
  private queue(plan: Pick<Take, 'index' | 'turn' | 'at' | 'role' | 'sources'>): void {
    const { index, role, turn } = plan;
    const take: Take = {
      ...plan,
      id: `${role}-${index + 1}`,
      notes: new Set(),
      unjudged: [],
      served: new Set(),
      askedAt: new Set(),
      used: new Set(),
      before: { pending: this.line.script.turns[index - 1]?.expect?.pending ?? [], unasked: [], waiting: [] },
      done: false,
    };
    this.cues.set(take.id, { take });
    this.inbox.push({ id: take.id, name: turn.signal ?? 'message', payload: {}, receivedAt: 0 });
    for (const [place, joined] of (('joined' in turn && turn.joined) || []).entries()) {
      const id = `${take.id}-${place + 1}`;
      this.cues.set(id, { take, joined });
      this.inbox.push({ id, name: 'message', payload: { steer: true }, receivedAt: 0 });
    }
  }
}
