import { expect } from 'vitest';
import { calls, type Stage, says } from '../support/index.js';

/** Runs a command that must succeed, and gives what it printed. */
export async function succeed(errand: Stage, ...args: string[]) {
  const { code, stdout, stderr } = await errand.run(...args);
  expect(code, stderr).toBe(0);
  return stdout;
}

/** A conversation of Ann's in which a refund waits. */
export async function waitingRefund(errand: Stage, orderId: string) {
  errand.model.when(orderId, calls('refundOrder', { orderId }), says('Done.'));
  const chat = errand.chat({ userId: 'ann' });
  const reply = await chat.say(`Refund ${orderId}`);
  return { chat, reply, callId: reply.pending[0].callId, path: `/v1/conversations/${chat.id}` };
}
