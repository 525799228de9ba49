// The operator's commands, each as a process of its own, on a store of any size.
import { randomUUID } from 'node:crypto';
import type { Errand } from './contestants.js';
import { BUY, toolTurn } from './dialogues.js';
import { median, spread, timed } from './measure.js';

const RUNS = 3;

/** Brings the store from `from` to `count` conversations, with copies of a real turn and without Temporal. */
export async function storeCopies(errand: Errand, count: number, from: number): Promise<void> {
  const { messageId } = await errand.client.send(`sample-${count}`, toolTurn(0));
  const { conversation, handled } = await errand.store.conversations.look(`sample-${count}`, messageId);
  const [call] = await errand.store.calls.list({ limit: 1 });
  if (!conversation || !handled || !call) throw new Error('The sample turn was not stored.');
  await spread(count - from, 4, async (index) => {
    const conversationId = `stored-${from + index}`;
    await errand.store.conversations.ensure(conversationId, conversationId);
    const rest = {
      joined: [],
      entries: [],
      lines: [],
      voidCache: false,
      calls: [{ ...call, conversationId, callId: conversationId }],
    };
    await errand.store.turns.commit({ ...handled, ...rest, conversationId, runId: conversationId, conversation });
  });
}

export async function commandTimes({ client, shop, start }: Errand): Promise<Record<string, number>> {
  async function waitingWrite() {
    const { conversationId, pending } = await client.send(randomUUID(), BUY);
    return { conversationId, callId: pending[0]?.callId ?? '' };
  }
  async function unknownWrite() {
    const { conversationId, callId } = await waitingWrite();
    shop.on('placeOrder', { status: 500 });
    await client.send(conversationId, 'yes').finally(shop.reset);
    return callId;
  }
  /** Each gives the arguments, once it has set up what the command acts on. */
  const commands: Record<string, () => Promise<string[]> | string[]> = {
    list: () => [],
    show: () => ['stored-1'],
    calls: () => ['--status', 'failed'],
    export: () => ['stored-1'],
    chat: () => [],
    approve: async () => [(await waitingWrite()).callId, '--for-user'],
    deny: async () => [(await waitingWrite()).callId],
    settle: async () => [await unknownWrite(), 'ok'],
    cancel: async () => [(await waitingWrite()).conversationId],
    pause: () => ['refundOrder'],
    resume: () => ['refundOrder'],
    forget: async () => [(await waitingWrite()).conversationId, '--yes'],
  };

  const medians: Record<string, number> = {};
  for (const [name, prepare] of Object.entries(commands)) {
    const times: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      const args = [name, ...(await prepare())];
      const succeed = async () => {
        const { code, stderr } = await start(args, { input: `${toolTurn(0)}\n` }).ended;
        if (code !== 0) throw new Error(`errand ${name} failed: ${stderr}`);
      };
      times.push(await timed(succeed));
    }
    medians[`errand ${name}`] = median(times);
  }
  return medians;
}
