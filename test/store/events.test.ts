import { expect, it, vi } from 'vitest';
import type { ConversationEvent } from '../../protocol/events.js';
import type { Store } from '../../store/store.js';
import { commit, deltaOf, keyOf, nextWake, onEachDatabase, open, stepOf, turnOf, withoutSafetyNet } from './stores.js';

const reset: ConversationEvent = { type: 'reset', data: { messageId: 'm1' } };
const readAll = ({ events }: Store, after = 0) => events.read('c', { after, limit: 1000 });
const brief = ({ type, data }: ConversationEvent) => (type === 'delta' ? data.text : `<${type}>`);

onEachDatabase(({ fresh, place }) => {
  it.each<[string, ConversationEvent[], string[]]>([
    ['nothing', [], ['Hello there', '<reply>']],
    ['all of it', [deltaOf('Hello '), deltaOf('there')], ['<reply>']],
    ['its beginning', [deltaOf('Hel')], ['lo there', '<reply>']],
    ['other words', [deltaOf('Goodbye')], ['<reset>', 'Hello there', '<reply>']],
    ['other words, taken back', [deltaOf('Goodbye'), reset, deltaOf('Hello')], [' there', '<reply>']],
    ["another message's words", [deltaOf('Hello', 'm0')], ['<reset>', 'Hello there', '<reply>']],
  ])("makes the deltas join into the reply's text after streaming %s", async (_, streamed, closing) => {
    const store = await fresh();
    await store.events.append('c', streamed, keyOf(1));
    await commit(store, 1, { text: 'Hello there' });
    expect((await readAll(store, streamed.length)).map(brief)).toEqual(closing);
  });

  it('adds nothing after the reply for a worker that lags, and nothing for a silent turn', async () => {
    const store = await fresh();
    await commit(store, 1);
    await store.events.append('c', [deltaOf('late')], keyOf(1));
    await commit(store, 2, { silent: true });
    await commit(store, 3);
    expect((await readAll(store)).map(brief)).toEqual(['answer 1', '<reply>', 'answer 3', '<reply>']);
    expect((await store.conversations.look('c')).lastSeq).toBe(4);
  });

  it('gives a reader the same events after the commit, from wherever it resumes', async () => {
    const store = await fresh();
    const reasoning = { type: 'reasoning', data: { messageId: 'm1', text: 'Hm \ud83d' } } as const;
    await store.events.append('c', [deltaOf('No'), reset, reasoning, reasoning, deltaOf('Hello')], keyOf(1));
    const running = await readAll(store);
    await commit(store, 1, { text: 'Hello there' });
    const all = await readAll(store);
    expect([all.slice(0, -2), all.map(({ seq }) => seq)]).toEqual([running, [1, 2, 3, 4, 5, 6, 7]]);
    for (const { seq } of all) expect(await readAll(store, seq)).toEqual(all.slice(seq));

    await store.prune({ now: Date.now() + 2 * 86_400_000 });
    expect(await readAll(store)).toEqual(all.filter(({ type }) => type !== 'reasoning'));
  });

  it('shows a reader every event once while several processes write', async () => {
    const shared = await place();
    const [reader, ...writers] = await Promise.all([shared, shared, shared, shared].map(open));
    await reader.conversations.ensure('c', 'run');
    const writes = writers.flatMap(({ events }, writer) =>
      Array.from({ length: 30 }, (_, n) => events.append('c', [deltaOf(`${writer}.${n}`)])),
    );
    let writing = true;
    const written = Promise.all(writes).finally(() => (writing = false));
    const seen = [];
    do {
      await new Promise(setImmediate);
      seen.push(...(await readAll(reader, seen.at(-1)?.seq)));
    } while (writing);
    await written;
    seen.push(...(await readAll(reader, seen.at(-1)?.seq)));
    expect(new Set(seen.map(brief)).size).toBe(90);
    expect(seen).toHaveLength(90);
  });

  it.each<[string, (store: Store) => Promise<unknown>]>([
    ['an event', ({ events }) => events.append('c', [reset])],
    ["a step's event", ({ turns }) => turns.save(keyOf(1), stepOf('call'), { events: [reset] })],
    ['a silent commit', ({ turns }) => turns.commit(turnOf(1, { silent: true }))],
    ['an interrupt', ({ conversations }) => conversations.interrupt('c', { kind: 'cancel', messageId: 'm9' })],
    ['erasure', ({ conversations }) => conversations.forget('c', [])],
  ])('wakes watchers here and elsewhere on %s, and no others', async (_, change) => {
    withoutSafetyNet();
    const shared = await place();
    const [here, elsewhere] = await Promise.all([shared, shared].map(open));
    await here.conversations.ensure('c', 'run');
    await here.conversations.ensure('probe', 'run');
    for (const store of [here, elsewhere]) await nextWake(store, 'probe', () => here.events.append('probe', [reset]));

    const [near, stranger, stopped] = [vi.fn(), vi.fn(), vi.fn()];
    here.events.watch('c', near, { progress: true });
    elsewhere.events.watch('other', stranger);
    elsewhere.events.watch('c', stopped)();
    await nextWake(elsewhere, 'c', () => change(here));
    expect(near).toHaveBeenCalled();
    expect(stopped).not.toHaveBeenCalled();
    expect(stranger).not.toHaveBeenCalled();
  });
});
