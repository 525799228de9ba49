import { describe, expect, it } from 'vitest';
import type { Store } from '../../store/store.js';
import {
  callOf,
  collect,
  commit,
  deltaOf,
  filesHold,
  keyOf,
  onEachDatabase,
  open,
  sqlitePlace,
  stepOf,
  turnOf,
} from './stores.js';

const DAY = 86_400_000;
const file = (text: string) => ({ name: 'note.txt', mediaType: 'text/plain', bytes: Buffer.from(text) });
const idsIn = (store: Store) => collect(store.conversations.ids({}));

/** Puts `text` in everything that a conversation can have. */
async function fill(store: Store, conversationId: string, text: string, turn = 1) {
  const state = { owner: text, replyTo: { channel: 'sms', address: text } };
  await commit(store, turn, { conversationId, text, state });
  const call = callOf(`${conversationId}.${turn}`, { conversationId, status: 'ok', body: text.repeat(turn * 90) });
  await store.turns.save(keyOf(turn + 1, conversationId), stepOf('call', text), { call, events: [deltaOf(text)] });
  await store.turns.summarise(conversationId, { text, through: turn });
  await store.memory.add(text, { text, conversationId });
  await store.attachments.put(conversationId, file(text));
  await store.conversations.interrupt(conversationId, { kind: 'steer', messageId: text });
}

describe('forgetting, on SQLite', () => {
  it('leaves no byte in the files, while another process has them open', async () => {
    const place = sqlitePlace();
    const [store] = await Promise.all([place, place].map(open));
    // Enough, and in a scattered order, for rows to move between pages.
    const numbers = Array.from({ length: 150 }, (_, n) => (n * 67) % 150);
    const fate = (n: number) => (n % 3 === 0 ? 'kept' : 'gone');
    for (const turn of [1, 2, 3]) {
      for (const n of numbers) await fill(store, `${n}-${fate(n)}`, `${n} says ${fate(n)}`, turn);
    }
    const gone = numbers.filter((n) => fate(n) === 'gone');
    for (const n of gone) await store.conversations.forget(`${n}-gone`, [], { scrub: n === gone.at(-1) });
    expect(filesHold(place.dataDir, 'gone')).toBe(false);
    expect(filesHold(place.dataDir, 'says kept')).toBe(true);
    expect(await idsIn(store)).toHaveLength(50);
  });

  it("leaves no byte of a user's memory", async () => {
    const place = sqlitePlace();
    const store = await open(place);
    await commit(store, 1);
    await store.memory.add('ann', { text: 'allergic to walnuts', conversationId: 'c' });
    await store.memory.forget('ann');
    expect(filesHold(place.dataDir, 'walnuts')).toBe(false);
  });
});

onEachDatabase(({ fresh }) => {
  it('lets a turn in flight write nothing once its conversation is forgotten', async () => {
    const store = await fresh();
    const { conversations, turns, calls, events, memory } = store;
    await fill(store, 'c', 'secret');
    await calls.claim(callOf('sent'));
    expect(await conversations.forget('c', await conversations.runs('c'))).toBe(true);

    expect(await conversations.ensure('c', 'run')).toBe(false);
    expect(await turns.read(keyOf(2))).toBeUndefined();
    expect(await turns.save(keyOf(2), stepOf('late'), { call: callOf('late') })).toBeUndefined();
    expect(await calls.claim(callOf('unsent'))).toBe(false);
    expect(await calls.finish('sent', { status: 'ok', body: 'secret' })).toBeUndefined();
    await events.append('c', [deltaOf('secret')]);
    await turns.summarise('c', { text: 'secret', through: 1 });
    await memory.add('secret', { text: 'late', conversationId: 'c' });
    expect(await turns.commit(turnOf(2))).toBe(false);

    expect(await conversations.look('c')).toEqual({ working: false, lastSeq: 0 });
    expect(await turns.past('c')).toEqual({ turns: [] });
    const left = [calls.list({ limit: 9 }), events.read('c', { after: 0, limit: 9 }), memory.of('secret', 9)];
    expect(await Promise.all([...left, store.outbox.list({ limit: 9 })])).toEqual([[], [], [], []]);
    expect(await conversations.forget('c', [])).toBe(false);
  });

  it('lets a new run use the id afresh, where readers of the old one still hear it', async () => {
    const store = await fresh();
    await commit(store, 1);
    const { lastSeq } = await store.conversations.look('c');
    await store.conversations.forget('c', ['run']);
    await store.conversations.ensure('c', 'new run');
    expect(await store.turns.commit(turnOf(2))).toBe(false);
    expect(await store.turns.commit(turnOf(1, { runId: 'new run' }))).toBe(true);
    expect(await store.events.read('c', { after: lastSeq, limit: 9 })).toHaveLength(2);
  });

  it('prunes unused attachments, and no conversation without a retention', async () => {
    const store = await fresh();
    const [used, unused] = await Promise.all(['used', 'unused'].map((text) => store.attachments.put('c', file(text))));
    await commit(store, 1, { entries: [{ role: 'user', text: 'See this', attachments: [used] }] });
    const types = async () => (await store.events.read('c', { after: 0, limit: 9 })).map(({ type }) => type);

    await store.prune({ now: Date.now() });
    expect(await types()).toEqual(['delta', 'reply']);
    expect(await store.attachments.get('c', unused.id)).toBeDefined();

    expect(await store.prune({ now: Date.now() + 8 * DAY })).toBe(0);
    expect(await types()).toEqual(['delta', 'reply']);
    expect(await store.attachments.get('c', unused.id)).toBeUndefined();
    expect(await store.attachments.get('c', used.id)).toBeDefined();
  });

  it('erases conversations past their retention, unless something in them is open', async () => {
    const store = await fresh();
    const wait = { ...callOf('k'), waitingFor: 'approver' as const, expiresAt: 0 };
    await commit(store, 1);
    await commit(store, 1, { conversationId: 'pushing', state: { replyTo: { channel: 'sms', address: '1' } } });
    const unknown = callOf('u', { conversationId: 'unknown', status: 'unknown' });
    await commit(store, 1, { conversationId: 'unknown', calls: [unknown] });
    await commit(store, 1, { conversationId: 'waiting', state: { waits: [wait] } });
    await commit(store, 1, { conversationId: 'working' });
    await store.turns.save(keyOf(2, 'working'), stepOf('admit'));

    const pruneIn = (days: number) => store.prune({ now: Date.now() + days * DAY, retention: 2 * DAY });
    expect(await pruneIn(1)).toBe(0);
    expect(await pruneIn(3)).toBe(1);
    expect(await idsIn(store)).toEqual(['pushing', 'unknown', 'waiting', 'working']);
    // By now no worker will finish that turn, or has that channel.
    await pruneIn(30);
    expect(await idsIn(store)).toEqual(['unknown', 'waiting']);
  });
});
