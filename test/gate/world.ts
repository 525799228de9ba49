// Plays whole conversations through the gate, with generated facts in place of activities.

import fc from 'fast-check';
import { type Call, isRunning } from '../../protocol/call.js';
import { afterReply, type Conversation, missingOf, newConversation, pendingOf } from '../../protocol/conversation.js';
import type { Draft } from '../../protocol/draft.js';
import type { Admitted, Ended, Item, Pended, Proposed, ProposedCall } from '../../protocol/steps.js';
import { advance, type Event, newTurn, type RanCall } from '../../workflows/gate/index.js';
import { recover } from '../../workflows/recovery.js';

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
  pay: { effect: 'write', client: true, waitingFor: 'user' },
  buy: { effect: 'write', waitingFor: 'user' },
  refund: { effect: 'write', waitingFor: 'approver' },
  tag: { effect: 'write' },
} as const;

const rarely = fc.nat(5).map((n) => n === 0);
const status = fc.constantFrom('ok', 'ok', 'failed', 'unknown' as const);

const wanted = fc.record({
  tool: fc.constantFrom(...(Object.keys(TOOLS) as (keyof typeof TOOLS)[])),
  value: fc.nat(2),
  incomplete: fc.nat(2).map((n) => n === 0),
  progress: fc.boolean(),
  slip: rarely,
  /** What the second check finds. */
  recheck: fc.constantFrom('allow', 'allow', 'allow', 'allow', 'allow', 'changed', 'approver'),
  refused: rarely,
  status,
});

const step = fc.record({
  calls: fc.array(wanted, { maxLength: 3 }),
  repeats: fc.constantFrom('none', 'all', 'all', 'last', 'partly'),
  asks: rarely,
  broken: rarely,
  drop: rarely,
  stop: fc.nat(11),
});

const move = fc.record({
  name: fc.constantFrom(
    'message',
    'message',
    'message',
    'yes',
    'yes',
    'yes, and',
    'no',
    'decision',
    'notify',
    'cancel',
    'handover',
  ),
  steps: fc.array(step, { maxLength: 6 }),
  pause: fc.constantFrom(10, 5000, 5000, 5000, 100_000),
  early: rarely,
  account: fc.nat(9).map((n) => (n === 0 ? 'company' : undefined)),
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
  /** The calls of each `execute`, with how each came out. */
  batches: (Call & { outcome: string })[][];
  draft: Draft;
}

function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const child of Object.values(value)) frozen(child);
  return Object.freeze(value);
}

function signalOf(
  { name, account, flag, headless, pick }: Move,
  { waits }: Conversation,
): Pick<Item, 'name' | 'payload'> {
  const wait = waits[pick % waits.length];
  if (name === 'decision' && wait?.waitingFor === 'client') return { name: 'result', payload: { callId: wait.callId } };
  if (name === 'decision' && wait)
    return { name, payload: { callId: wait.callId, decision: flag ? 'approve' : 'deny' } };
  if (name === 'handover') return { name, payload: { to: headless ? 'human' : 'assistant' } };
  if (name === 'cancel') return { name, payload: { only: flag ? 'turn' : undefined } };
  if (name === 'notify') return { name, payload: { text: 'A notice' } };
  return { name: 'message', payload: { text: name, headless, context: account && { account } } };
}

export function play(moves: Move[]): Played[] {
  let conversation = newConversation();
  let at = 1_000_000;
  let serial = 0;
  const rechecks = new Map<string, string>();

  return moves.map((move) => {
    at += move.pause;
    const before = conversation;
    const item: Item = { id: `m${before.turn}`, ...signalOf(move, before), receivedAt: at };
    const admitted: Admitted = { verdict: 'accepted', at, ...(move.early && { early: true }) };
    const played = {
      move,
      item,
      at,
      before,
      proposed: [] as ProposedCall[],
      proposals: 0,
      ran: [] as RanCall[],
      batches: [] as Played['batches'],
    };
    const statuses = new Map<string, Move['status']>();

    function proposal({ tasks, waits, awaitingContinuation }: Conversation, index: number): Event {
      const awaited = awaitingContinuation || waits.some(({ waitingFor }) => waitingFor === 'user');
      if (index === 0 && awaited && (move.name === 'yes' || move.name === 'no')) {
        return { type: 'proposed', proposed: { answer: move.name } };
      }
      const step = move.steps[index];
      if (!step) return { type: 'proposed', proposed: {} };
      if (step.stop === 0) return { type: 'stopped', why: (['cancelled', 'stopped', 'error'] as const)[move.pick % 3] };
      const earlier = waits.filter(
        (wait) => !isRunning(wait) && before.waits.some(({ callId }) => wait.callId === callId),
      );
      const repeated = { none: [], all: earlier, partly: earlier, last: earlier.slice(-1) }[step.repeats];
      const open = [...tasks, ...earlier.filter((wait) => !repeated.includes(wait))];
      const calls = step.calls.map((call): ProposedCall => {
        const index = open.findIndex(({ tool }) => tool === call.tool);
        const callId = `c${serial++}`;
        statuses.set(callId, call.status);
        rechecks.set(callId, call.recheck);
        return {
          ...TOOLS[call.tool],
          callId,
          tool: call.tool,
          args: { value: call.value },
          fingerprint: call.tool,
          continues: index < 0 ? undefined : open.splice(index, 1)[0]?.callId,
          ...(call.incomplete && { missing: ['other'] }),
          ...(call.progress && { progress: true }),
          ...(call.incomplete && call.slip && { slip: true }),
          ...(call.refused && { refused: { status: 'denied', fault: 'refused' } }),
        };
      });
      for (const { callId, tool, args, effect } of repeated) {
        calls.push({
          callId,
          tool,
          args,
          effect,
          continues: callId,
          repeats: step.repeats === 'partly' ? 'partly' : 'whole',
        });
      }
      played.proposed.push(...calls);
      const proposed: Proposed = {
        calls,
        ...(move.name === 'yes, and' && index === 0 && { agrees: true }),
        ...(step.asks && { asks: true }),
        broken: step.broken ? ['x'] : [],
        drop: step.drop && calls.length === 0 ? ['buy', 'look'] : [],
      };
      return { type: 'proposed', proposed };
    }

    function resultOf(call: Call): Ended | Pended {
      const recheck = rechecks.get(call.callId);
      rechecks.delete(call.callId);
      if (!isRunning(call) && call.agreed?.join() === 'user') {
        if (recheck === 'changed') return { waitingFor: 'user', changes: { callId: `c${serial++}` } };
        if (recheck === 'approver') return { waitingFor: 'approver', changes: { agreed: call.agreed } };
      }
      if (call.client && !isRunning(call)) return { waitingFor: 'client', changes: {} };
      const status = statuses.get(call.callId) ?? move.status;
      return { status: status === 'unknown' && call.effect === 'read' ? 'failed' : status };
    }

    let turn = recover(newTurn({ conversation, limits, item, admitted }), move.behind ? { kind: 'behind' } : undefined);
    let event: Event = { type: 'admitted' };
    for (;;) {
      const [next, effect] = advance(frozen(turn), frozen(event));
      turn = next;
      if (effect.type === 'propose') {
        event = proposal(turn.conversation, played.proposals++);
      } else if (effect.type === 'execute') {
        const results = effect.calls.map((call) => ({ call, result: resultOf(call) }));
        played.ran.push(...results.flatMap(({ call, result }) => ('status' in result ? { ...call, ...result } : [])));
        played.batches.push(
          results.map(({ call, result }) => ({
            ...call,
            outcome: 'status' in result ? result.status : result.waitingFor,
          })),
        );
        event = { type: 'executed', results };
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
