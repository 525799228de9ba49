import { expect, it } from 'vitest';
import { callOf, commit, onEachDatabase } from '../store/stores.js';

const DAY_MS = 86_400_000;

async function oneByOne(list, filter) {
  const rows = [];
  for (
    let [row] = await list({ ...filter, limit: 1 });
    row;
    [row] = await list({ ...filter, limit: 1, after: row.cursor })
  ) {
    rows.push(row);
  }
  return rows;
}

onEachDatabase(({ fresh }) => {
  it('pages through conversations and calls, whatever their ids hold and although their times are equal', async () => {
    const store = await fresh();
    const ids = ['a"', "b'", 'ç,', '😀', '%'];
    for (const id of ids) {
      const calls = [callOf(id, { conversationId: id })];
      await commit(store, 1, { conversationId: id, calls, state: { withHuman: true } });
    }
    for (const [list, filter] of [
      [store.conversations.list, { attention: true }],
      [store.conversations.list, { phase: 'human' }],
      [store.calls.list, { status: 'waiting', resultChars: 5 }],
    ]) {
      const rows = await oneByOne(list, filter);
      expect(rows).toHaveLength(ids.length);
      expect(rows).toEqual(await list({ ...filter, limit: 100 }));
    }
  });

  it('keeps a place in the queue, a summary and a name until the assistant is back', async () => {
    const store = await fresh();
    const row = async () => (await store.conversations.list({ id: 'c', limit: 1 }))[0];
    await commit(store, 1, { state: { withHuman: true }, handover: { summary: 'Late' } });
    const { attentionSince } = await row();
    await commit(store, 2, { state: { withHuman: true }, handover: { by: 'maria' } });
    expect(await row()).toMatchObject({ attentionSince, summary: 'Late', takenBy: 'maria' });
    await commit(store, 3);
    expect(await row()).toMatchObject({ attention: false, summary: undefined, takenBy: undefined });
  });

  it("pushes a turn's reply and its alerts to one channel, one at a time", async () => {
    const store = await fresh();
    const alerts = { channel: 'all', reasons: ['approval', 'error'] };
    await commit(store, 1, { state: { replyTo: { channel: 'all', address: '1' } }, alerts });
    const taken = [];
    for (const _ of [1, 2, 3]) {
      const pushes = await store.outbox.take('all', { limit: 9, leaseMs: 60_000 });
      taken.push(pushes.map(({ body }) => JSON.parse(body).reason));
      await store.outbox.delivered(pushes[0]);
    }
    expect(taken).toEqual([[undefined], ['approval'], ['error']]);
  });

  it('keeps the sums of tallies through merging and retention, for 400 days', async () => {
    const store = await fresh();
    for (const turn of [1, 2]) await commit(store, turn, { tallies: [{ name: 'cost', amount: 0.25 }] });
    const sums = () => store.tallies.sums({ since: 0 });
    const before = await sums();
    expect(before).toMatchObject([{ name: 'cost', count: 2, amount: 0.5 }]);
    expect(await store.prune({ now: Date.now() + DAY_MS, retention: 1000 })).toBe(1);
    expect(await sums()).toEqual(before);
    await store.prune({ now: Date.now() + 401 * DAY_MS });
    expect(await sums()).toEqual([]);
  });
});
