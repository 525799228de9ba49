import { expect, it } from 'vitest';
import { type Evidence, overLimit, violationsIn } from '../../bench/chaos/judge.js';
import type { CallStatus, Reply } from '../../protocol/reply.js';

const arrival = { callId: 'k', product: 'bell', quantity: 2, confirmed: true, applied: true };
const asked = { role: 'user', messageId: 'm0', text: 'yes' } as const;
const answered = { role: 'assistant', messageId: 'm0', text: 'Done.' } as const;

const replyOf = (status: CallStatus) =>
  ({ text: 'Done.', calls: [{ callId: 'k', tool: 'placeOrder', args: { product: 'bell' }, status }] }) as Reply;
const reporting = (status: CallStatus) => ({
  sent: [{ id: 'm0', text: 'yes', replies: [replyOf(status)] }],
  journal: [{ callId: 'k', status }],
});

const sound: Evidence = {
  ...reporting('ok'),
  shown: new Map([['bell', 2]]),
  arrivals: [arrival],
  ordersRead: new Set(),
  pushed: ['m0', 'm0'],
  transcript: [asked, answered],
};

it('finds nothing in a sound conversation, nor in an unknown write', () => {
  expect([violationsIn(sound), violationsIn({ ...sound, ...reporting('unknown') })]).toEqual([[], []]);
});

it.each<[string, Partial<Evidence>]>([
  ['arrived twice', { arrivals: [arrival, arrival] }],
  ['arrived unconfirmed', { arrivals: [{ ...arrival, confirmed: false }] }],
  ['arrived unconfirmed', { arrivals: [{ ...arrival, quantity: 3 }] }],
  ['before the write ahead', { arrivals: [{ ...arrival, outOfTurn: true }] }],
  ['arrived unreported', { sent: [] }],
  ['falsely reported ok', { arrivals: [] }],
  ['falsely reported failed', reporting('failed')],
  ['falsely reported denied', reporting('denied')],
  ['is sending in the journal', { journal: [{ callId: 'k', status: 'sending' }] }],
  ['one reply, in order', { transcript: [asked, answered, answered] }],
  ['one reply, in order', { transcript: [answered, asked] }],
  ['the channel got', { pushed: [] }],
  ['still running', { journal: [{ callId: 'j', status: 'running' }] }],
  ['was reported twice', { ends: [replyOf('ok')] }],
  ['did not reach the user once', { ends: [{ ...replyOf('ok'), messageId: 'end' }] }],
  ['got no reply', { sent: [{ id: 'm0', replies: [] }] }],
  ['got different replies', { sent: [{ id: 'm0', replies: [replyOf('ok'), replyOf('unknown')] }] }],
])('finds "%s"', (violation, change) => {
  expect(violationsIn({ ...sound, ...change })).toContainEqual(expect.stringContaining(violation));
});

it('counts against a limit what the API applied', () => {
  const arrivals = [arrival, arrival, { ...arrival, applied: false }];
  expect([overLimit(arrivals, 4), overLimit(arrivals, 3)]).toEqual([[], ['4 were ordered, past the limit of 3']]);
});
