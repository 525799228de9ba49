// One conversation while it is replayed: the items of its inbox, and what came of each turn.
import type { Recorded, RecordedResult, Script, ScriptTurn, Sources } from '../protocol/replay.js';
import type { Message } from '../protocol/signals.js';
import type { Item } from '../protocol/steps.js';
import type { TurnRecord } from '../store/store.js';
import { compare } from './compare.js';
import { msOf, type Note, type Outcome, type TurnOutcome } from './outcome.js';

/** Between turns that do not say when they were sent. */
const USUAL_GAP_MS = 1000;

export interface Line {
  number: number;
  script: Script;
}

/** One go at a turn. */
export interface Take {
  id: string;
  /** The turn's place in its conversation. */
  index: number;
  turn: ScriptTurn;
  at: number;
  /**
   * `trial` is the one that is judged. `restore` plays the recording after a live trial that differed, and was
   * therefore not kept. `lapse` stands for the timer that would have rung in a gap between hand-written turns.
   */
  role: 'trial' | 'restore' | 'lapse';
  sources: Sources;
  notes: Set<Note>;
  served: Set<RecordedResult>;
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

  constructor(
    readonly line: Line,
    private readonly sources: Sources,
  ) {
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
    return this.canRestore(turn) && this.outcomes[index]?.difference !== undefined;
  }

  /** The first ending of a take stands, since Temporal may run a step again. */
  end(take: Take, ending: Pick<TurnRecord, 'reply' | 'trace'> | { refusal: string }): void {
    take.done = true;
    if (take.role === 'trial') this.outcomes[take.index] ??= judge(take, ending);
  }

  /** Nothing for a conversation that was abandoned. */
  close(): Outcome | undefined {
    const { number, script } = this.line;
    if (this.abandoned) return undefined;
    for (const { take } of this.cues.values())
      this.end(take, { refusal: 'Errand failed on it. The log has the cause.' });
    return { line: number, id: script.id ?? `line ${number}`, turns: this.outcomes };
  }

  private canRestore({ recorded }: ScriptTurn): boolean {
    return recorded !== undefined && (this.sources.model === 'live' || this.sources.tools === 'live');
  }

  /** Admission supplies each payload, so no user's words enter the history of the batch. */
  private queue(plan: Pick<Take, 'index' | 'turn' | 'at' | 'role' | 'sources'>): void {
    const { index, role, turn } = plan;
    const take: Take = { ...plan, id: `${role}-${index + 1}`, notes: new Set(), served: new Set(), done: false };
    this.cues.set(take.id, { take });
    this.inbox.push({ id: take.id, name: turn.signal ?? 'message', payload: {}, receivedAt: 0 });
    for (const [place, joined] of (('joined' in turn && turn.joined) || []).entries()) {
      const id = `${take.id}-${place + 1}`;
      this.cues.set(id, { take, joined });
      this.inbox.push({ id, name: 'message', payload: { steer: true }, receivedAt: 0 });
    }
  }
}

function judge({ turn, notes }: Take, ending: Parameters<Playback['end']>[1]): TurnOutcome {
  const { expect: expected = {}, recorded } = turn;
  if (Object.keys(expected).length === 0) notes.add('unchecked');
  const known = {
    sent: inWords(turn),
    expected,
    notes: [...notes],
    recordedText: recorded?.text,
    recorded: effortOf(recorded),
  };
  if ('refusal' in ending) return { ...known, difference: { kind: 'refused', fields: [], detail: ending.refusal } };

  const { reply, trace } = ending;
  const found = compare(expected, reply, { wholeArgs: recorded !== undefined });
  // A turn that lacked the model's response proves nothing, even if it ended as expected.
  const difference = notes.has('model') ? { kind: 'not recorded', fields: found?.fields ?? [] } : found;
  return { ...known, reply, difference, replayed: { usage: reply.usage, ms: msOf(trace) } };
}

const effortOf = (recorded: Recorded | undefined) => recorded?.usage && { usage: recorded.usage, ms: recorded.ms ?? 0 };

function inWords(turn: ScriptTurn): string {
  switch (turn.signal) {
    case undefined:
    case 'message':
      return [turn, ...(turn.joined ?? [])].map(({ text }) => text).join('\n');
    case 'decision':
      return `(${turn.decision}${turn.args ? ` with ${JSON.stringify(turn.args)}` : ''})`;
    case 'notify':
      return `(notify) ${turn.text}`;
    case 'handover':
      return `(handover to ${turn.to})`;
    case 'settle':
      return `(settle as ${turn.status})`;
    default:
      return `(${turn.signal})`;
  }
}
