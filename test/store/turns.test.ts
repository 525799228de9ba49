import fc from 'fast-check';
import { expect, it } from 'vitest';
import { newConversation } from '../../protocol/conversation.js';
import { callOf, collect, commit, deltaOf, keyOf, onEachDatabase, stepOf, turnOf } from './stores.js';

onEachDatabase(({ fresh }) => {
  it('shows a conversation that has begun as new, and no other', async () => {
    const { conversations } = await fresh();
    expect(await conversations.look('c')).toEqual({ conversation: newConversation(), working: false, lastSeq: 0 });
    expect(await conversations.look('other', 'm1')).toEqual({ working: false, lastSeq: 0 });
  });

  it('keeps the first result of a step, with only its call and events', async () => {
    const { turns, calls, events } = await fresh();
    const save = (n: number) =>
      turns.save(keyOf(1), stepOf('propose', n), { call: callOf(`k${n}`), events: [deltaOf(`${n}`)] });
    const [first, ...others] = await Promise.all([1, 2, 3].map(save));
    expect(others).toEqual([first, first]);
    expect(await calls.list({ limit: 9 })).toMatchObject([{ callId: `k${first?.result}` }]);
    expect(await events.read('c', { after: 0, limit: 9 })).toHaveLength(1);
  });

  it('gives the steps of one try in the order saved, until the turn is committed', async () => {
    const { turns, conversations } = await fresh();
    for (const name of ['z', 'a', 'm']) await turns.save(keyOf(1), stepOf(name));
    expect((await turns.read(keyOf(1)))?.steps.map(({ name }) => name)).toEqual(['z', 'a', 'm']);
    expect(await turns.read({ ...keyOf(1), messageId: 'other' })).toEqual({ steps: [] });
    expect((await conversations.look('c')).working).toBe(true);

    await turns.commit(turnOf(1));
    expect(await turns.read(keyOf(1))).toBeUndefined();
    expect(await turns.save(keyOf(1), stepOf('late'))).toBeUndefined();
    expect((await conversations.look('c')).working).toBe(false);
  });

  it('commits a turn once, and finds it by each message that it handled', async () => {
    const { turns, conversations } = await fresh();
    const tries = ['one', 'two'].map((text) => turnOf(1, { text, joined: ['steer'] }));
    const won = await Promise.all(tries.map(turns.commit));
    expect(won.toSorted()).toEqual([false, true]);
    for (const id of ['m1', 'steer']) {
      expect((await conversations.look('c', id)).handled?.reply).toEqual(tries[won.indexOf(true)].reply);
    }
    expect((await conversations.look('c', 'm2')).handled).toBeUndefined();
  });

  it('goes on when it is behind the workflow, as after a restore', async () => {
    const { turns, conversations } = await fresh();
    expect(await turns.save(keyOf(7), stepOf('admit'))).toBeDefined();
    expect(await turns.commit(turnOf(7))).toBe(true);
    expect(await turns.commit(turnOf(6))).toBe(false);
    expect((await conversations.look('c')).conversation?.turn).toBe(7);
  });

  it('holds an interrupt until its message is handled, and lets no steer replace a cancel', async () => {
    const { turns, conversations } = await fresh();
    const cancel = { kind: 'cancel', messageId: 'm2' } as const;
    await conversations.interrupt('c', { kind: 'steer', messageId: 's1' });
    await conversations.interrupt('c', cancel);
    await conversations.interrupt('c', { kind: 'steer', messageId: 's2' });
    await turns.commit(turnOf(1));
    expect((await turns.read(keyOf(2)))?.interrupt).toEqual(cancel);

    await turns.commit(turnOf(2));
    await conversations.interrupt('c', cancel);
    expect((await conversations.look('c')).interrupt).toBeUndefined();
  });

  it('gives the latest summary and only the turns after it', async () => {
    const { turns } = await fresh();
    for (const turn of [1, 2, 3, 4]) await turns.commit(turnOf(turn, turn === 3 ? { entries: [] } : {}));
    expect((await turns.past('c')).turns.map(({ turn }) => turn)).toEqual([1, 2, 4]);
    await turns.summarise('c', { text: 'later', through: 2 });
    await turns.summarise('c', { text: 'earlier', through: 1 });
    expect(await turns.past('c')).toEqual({ summary: 'later', turns: [{ turn: 4, entries: turnOf(4).entries }] });
  });

  it('reads back every turn, and the last that a message began', async () => {
    const { turns } = await fresh();
    for (let turn = 1; turn < 60; turn++) await turns.commit(turnOf(turn));
    await turns.commit(turnOf(60, { input: { name: 'cancel', payload: {} } }));
    expect((await collect(turns.all('c'))).map(({ turn }) => turn)).toEqual(
      Array.from({ length: 60 }, (_, n) => n + 1),
    );
    expect((await turns.lastMessage('c'))?.turn).toBe(59);
  });

  it.each([1, 2, 3, 6, 7])('pages the transcript by %i with no gap, repeat or empty page', async (limit) => {
    const { turns, conversations } = await fresh();
    for (const turn of [1, 2, 3, 4])
      await turns.commit(turnOf(turn, { silent: turn === 2, ...(turn === 2 && { lines: [] }) }));
    const pages = [await conversations.transcript('c', { limit })];
    while (pages.at(-1)?.next) pages.push(await conversations.transcript('c', { limit, after: pages.at(-1)?.next }));
    expect(pages.flatMap(({ lines }) => lines)).toEqual([1, 3, 4].flatMap((turn) => turnOf(turn).lines));
    expect(pages).toHaveLength(Math.ceil(6 / limit));
    await expect(conversations.transcript('c', { limit, after: 'x' })).rejects.toThrow('`next` of an earlier page');
  });

  it('lists conversations by phase, owner, attention and time', async () => {
    const store = await fresh();
    await store.turns.save(keyOf(1), stepOf('admit'));
    await commit(store, 1, { conversationId: 'human', state: { owner: 'ann', withHuman: true } });
    await commit(store, 1, { conversationId: 'idle', state: { owner: 'bob' } });
    const ids = async (filter: object) => (await store.conversations.list({ limit: 9, ...filter })).map(({ id }) => id);
    expect(await ids({ phase: 'working' })).toEqual(['c']);
    expect(await ids({ phase: 'idle' })).toEqual(['idle']);
    expect(await ids({ attention: true })).toEqual(['human']);
    expect(await ids({ userId: 'bob' })).toEqual(['idle']);
    expect(await ids({ since: Date.now() + 60_000 })).toEqual([]);
    expect(await collect(store.conversations.ids({}))).toEqual(['c', 'human', 'idle']);
  });

  it('gives back any string, as an id, a text or a body', async () => {
    const store = await fresh();
    const unit = fc.constantFrom('\0', '\ud800', '\udc00', '\uffff', '0000', 'd800', '\\', "'", '\n', 'õ', '😀', '$1');
    let n = 0;
    const property = fc.asyncProperty(fc.string({ unit }), async (text) => {
      const id = `${text}${n++}`;
      const call = callOf(id, { conversationId: id, status: 'ok', body: text, args: { text } });
      await commit(store, 1, { conversationId: id, messageId: id, text, state: { owner: id }, calls: [call] });
      await store.turns.summarise(id, { text, through: 1 });
      await store.memory.add(id, { text, conversationId: id });
      expect((await store.conversations.look(id, id)).handled?.reply.text).toBe(text);
      expect(await collect(store.conversations.ids({ userId: id }))).toEqual([id]);
      expect(await store.calls.get(id)).toEqual(call);
      expect((await store.turns.past(id)).summary).toBe(text);
      expect(await store.memory.of(id, 9)).toEqual([text]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('keeps attachments apart by conversation, and notes once each, newest first', async () => {
    const { attachments, memory } = await fresh();
    for (const bytes of [new Uint8Array([9, 0, 255, 1]).subarray(1), new Uint8Array()]) {
      const { id } = await attachments.put('new', { name: 'a.bin', mediaType: 'application/octet-stream', bytes });
      expect(await attachments.get('new', id)).toEqual(bytes);
      expect(await attachments.get('c', id)).toBeUndefined();
    }
    for (const text of ['tall', 'vegan', 'tall', 'left-handed']) await memory.add('ann', { text, conversationId: 'c' });
    expect(await memory.of('ann', 2)).toEqual(['left-handed', 'vegan']);
    expect(await memory.of('bob', 2)).toEqual([]);
  });
});
