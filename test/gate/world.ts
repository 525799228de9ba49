// Plays whole conversations through the gate, with generated facts in place of activities.
import fc from 'fast-check';
import { afterReply, type Conversation, missingOf, newConversation, pendingOf } from '../../protocol/conversation.js';
import type { Draft } from '../../protocol/draft.js';
import type { Admitted, Item, Proposed, ProposedCall } from '../../protocol/steps.js';
import { advance, type Event, newTurn, type RanCall } from '../../workflows/gate/index.js';

export const limits = {
  maxTurns: 5,
  maxSteps: 4,
  maxCalls: 6,
  taskTtl: 60_000,
  approvalTtl: 600_000,
  closeAfter: 1e9,
  searchable: false,
};

const TOOLS = {
  look: { effect: 'read' },
  locate: { effect: 'read', client: true },
  buy: { effect: 'write', confirm: 'user' },
  refund: { effect: 'write', confirm: 'approver' },
  tag: { effect: 'write' },
} as const;

const rarely = fc.nat(5).map((n) => n === 0);
const status = fc.constantFrom('ok', 'ok', 'failed', 'unknown' as const);

const wanted = fc.record({
  tool: fc.constantFrom(...(Object.keys(TOOLS) as (keyof typeof TOOLS)[])),
  value: fc.nat(2),
  incomplete: fc.boolean(),
  progress: fc.boolean(),
  fromResult: rarely,
  refused: rarely,
  status,
});

const step = fc.record({ calls: fc.array(wanted, { maxLength: 3 }), broken: rarely, drop: rarely, stop: fc.nat(11) });

const move = fc.record({
  name: fc.constantFrom(
    'message',
    'message',
    'message',
    'yes',
    'yes',
    'no',
    'decision',
    'notify',
    'cancel',
    'handover',
  ),
  steps: fc.array(step, { maxLength: 6 }),
  pause: fc.constantFrom(10, 5000, 5000, 5000, 100_000),
  stamp: fc.constantFrom('after', 'after', 'before', 'none'),
  flag: fc.boolean(),
  headless: rarely,
  behind: fc.nat(19).map((n) => n === 0),
  pick: fc.nat(),
  status,
});

export const conversations = fc.array(move, { minLength: 1, maxLength: 25 });
export type Move = typeof move extends fc.Arbitrary<infer Value> ? Value : never;

export interface Played {
  move: Move;
  item: Item;
  at: number;
  before: Conversation;
  after: Conversation;
  proposed: ProposedCall[];
  proposals: number;
  ran: RanCall[];
  draft: Draft;
}

function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const child of Object.values(value)) frozen(child);
  return Object.freeze(value);
}

function signalOf(
  { name, stamp, flag, headless, pick }: Move,
  { waits, turn }: Conversation,
): Pick<Item, 'name' | 'payload'> {
  const wait = waits[pick % waits.length];
  if (name === 'decision' && wait?.waitingFor === 'client') return { name: 'result', payload: { callId: wait.callId } };
  if (name === 'decision' && wait)
    return { name, payload: { callId: wait.callId, decision: flag ? 'approve' : 'deny' } };
  if (name === 'handover') return { name, payload: { to: headless ? 'human' : 'assistant' } };
  if (name === 'notify' || name === 'cancel') return { name, payload: { text: 'A notice' } };
  const stamped = stamp === 'none' ? undefined : { store: 's', after: stamp === 'after' ? turn : turn - 1 };
  return { name: 'message', payload: { text: name, headless, stamp: stamped } };
}

export function play(moves: Move[]): Played[] {
  let conversation = newConversation();
  let at = 1_000_000;
  let serial = 0;

  return moves.map((move) => {
    at += move.pause;
    const before = conversation;
    const item: Item = { id: `m${before.turn}`, ...signalOf(move, before), receivedAt: at };
    const admitted: Admitted = { verdict: 'accepted', at, ...(move.behind && { behind: true }) };
    const played = { move, item, at, before, proposed: [] as ProposedCall[], proposals: 0, ran: [] as RanCall[] };
    const statuses = new Map<string, Move['status']>();

    function proposal({ tasks, waits, awaitingContinuation }: Conversation, index: number): Event {
      const awaited = awaitingContinuation || waits.some(({ waitingFor }) => waitingFor === 'user');
      if (index === 0 && awaited && (move.name === 'yes' || move.name === 'no')) {
        return { type: 'proposed', proposed: { answer: move.name } };
      }
      const step = move.steps[index];
      if (!step) return { type: 'proposed', proposed: {} };
      if (step.stop === 0) return { type: 'stopped', why: move.flag ? 'cancelled' : 'error' };
      const open = [...tasks, ...waits.filter(({ callId }) => before.waits.some((wait) => wait.callId === callId))];
      const calls = step.calls.map((call): ProposedCall => {
        const index = open.findIndex(({ tool }) => tool === call.tool);
        const callId = `c${serial++}`;
        statuses.set(callId, call.status);
        return {
          ...TOOLS[call.tool],
          callId,
          tool: call.tool,
          args: { value: call.value },
          fingerprint: call.tool,
          continues: index < 0 ? undefined : open.splice(index, 1)[0]?.callId,
          ...(call.incomplete && { missing: ['other'] }),
          ...(call.progress && { progress: true }),
          ...(call.fromResult && { fromResult: true }),
          ...(call.refused && { refused: 'refused' }),
        };
      });
      played.proposed.push(...calls);
      const proposed: Proposed = {
        calls,
        broken: step.broken ? ['x'] : [],
        drop: step.drop && calls.length === 0 ? ['buy', 'look'] : [],
      };
      return { type: 'proposed', proposed };
    }

    let turn = newTurn({ conversation, limits, item, admitted });
    let event: Event = { type: 'admitted' };
    for (;;) {
      const [next, effect] = advance(frozen(turn), frozen(event));
      turn = next;
      if (effect.type === 'propose') {
        event = proposal(turn.conversation, played.proposals++);
      } else if (effect.type === 'execute') {
        const calls = effect.calls.map((call) => {
          const status = statuses.get(call.callId) ?? move.status;
          return { ...call, status: status === 'unknown' && call.effect === 'read' ? 'failed' : status };
        });
        played.ran.push(...calls);
        event = { type: 'executed', calls };
      } else {
        const { draft } = effect;
        const reply = {
          ...{ conversationId: 'c', messageId: item.id, text: '', language: 'en', calls: [] },
          kind: draft.kind,
          stopReason: draft.stopReason,
          missing: missingOf(turn.conversation),
          pending: pendingOf(turn.conversation),
          awaitingContinuation: turn.conversation.awaitingContinuation,
          usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 },
        };
        conversation = afterReply(turn.conversation, { reply, at, silent: draft.parts.length === 0 });
        return { ...played, draft, after: conversation };
      }
    }
  });
}
