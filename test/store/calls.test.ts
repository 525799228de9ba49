import { expect, it } from 'vitest';
import type { CallWithBody, Store } from '../../store/store.js';
import { callOf, collect, keyOf, onEachDatabase, open, stepOf, turnOf } from './stores.js';

const saveRead = ({ turns }: Store, callId: string, more: Partial<CallWithBody> = {}) =>
  turns.save(keyOf(9), stepOf(callId), {
    call: callOf(callId, { effect: 'read', status: 'ok', freshUntil: 5000, body: callId, ...more }),
  });

onEachDatabase(({ fresh, place }) => {
  it('lets exactly one of many workers claim a write', async () => {
    const shared = await place();
    const stores = await Promise.all([shared, shared, shared].map(open));
    await stores[0].conversations.ensure('c', 'run');
    await stores[0].turns.commit(turnOf(1, { calls: [callOf('waited')] }));
    for (const callId of ['waited', 'new']) {
      const claims = await Promise.all([...stores, ...stores].map(({ calls }) => calls.claim(callOf(callId))));
      expect(claims.filter(Boolean)).toHaveLength(1);
      expect(await stores[1].calls.get(callId)).toMatchObject({ status: 'sending' });
    }
  });

  it('finishes a write once, and can hand it back to be claimed again', async () => {
    const { calls } = await fresh();
    await calls.claim(callOf('k'));
    await calls.renew('k');
    await calls.finish('k', { status: 'waiting' });
    expect(await calls.claim(callOf('k'))).toBe(true);
    const end = { status: 'ok', httpStatus: 201, body: '{}' } as const;
    expect(await calls.finish('k', end)).toEqual(callOf('k', end));
    expect(await calls.finish('k', { status: 'unknown' })).toEqual(callOf('k', end));
    expect(await calls.claim(callOf('k'))).toBe(false);
  });

  it('refuses a claim for a turn that has ended', async () => {
    const { calls, turns } = await fresh();
    await turns.commit(turnOf(1, { calls: [callOf('k')] }));
    expect([await calls.claim(callOf('k'), 1), await calls.claim(callOf('k'), 2)]).toEqual([false, true]);
  });

  it('shows a claim that nobody holds as unknown, and lets a commit settle it', async () => {
    const { calls, turns } = await fresh();
    await calls.claim(callOf('k'));
    await calls.finish('k', { status: 'sending' });
    expect(await calls.list({ status: 'unknown', limit: 1 })).toMatchObject([{ callId: 'k', lapsed: true }]);
    expect(await calls.list({ status: 'sending', limit: 1 })).toEqual([]);
    await turns.commit(turnOf(1, { calls: [callOf('k', { status: 'failed' })] }));
    expect(await calls.get('k')).toEqual(callOf('k', { status: 'failed' }));
  });

  it('holds an unknown write against its signature until a commit settles it', async () => {
    const { calls, turns } = await fresh();
    await calls.claim(callOf('k'));
    await calls.finish('k', { status: 'unknown', fault: 'timeout', body: 'no answer' });
    await turns.commit(turnOf(1, { calls: [callOf('k', { status: 'denied' })] }));
    expect(await calls.unsettled('c', 'signature')).toMatchObject({ callId: 'k', status: 'unknown' });

    await turns.commit(turnOf(2, { calls: [callOf('k', { status: 'ok', settledBy: 'eve', args: {} })] }));
    await turns.commit(turnOf(3, { calls: [callOf('k', { status: 'failed' })] }));
    expect(await calls.unsettled('c', 'signature')).toBeUndefined();
    expect(await calls.get('k')).toMatchObject({ status: 'ok', settledBy: 'eve', args: { part: 'bell' } });
    expect(await collect(calls.results('c'))).toEqual([]);
  });

  it('serves the latest successful read while it is fresh, to its conversation only', async () => {
    const store = await fresh();
    await saveRead(store, 'old');
    await saveRead(store, 'new', { at: 2000 });
    await saveRead(store, 'failed', { at: 3000, status: 'failed' });
    expect((await store.calls.cached('c', 'signature', 4999))?.body).toBe('new');
    expect(await store.calls.cached('c', 'signature', 5000)).toBeUndefined();
    expect(await store.calls.cached('other', 'signature', 0)).toBeUndefined();
  });

  it.each<[string, (store: Store) => Promise<unknown>]>([
    ['a claim', ({ calls }) => calls.claim(callOf('write'))],
    ['a commit', ({ turns }) => turns.commit(turnOf(1, { voidCache: true }))],
    ['a request', ({ calls }) => calls.voidCache('c')],
  ])('voids earlier reads, and no later one, on %s', async (_, act) => {
    const store = await fresh();
    await saveRead(store, 'before');
    await act(store);
    expect(await store.calls.cached('c', 'signature', 0)).toBeUndefined();
    await saveRead(store, 'after');
    expect((await store.calls.cached('c', 'signature', 0))?.body).toBe('after');
  });

  it('gives every result newest first, and lists calls by filter', async () => {
    const store = await fresh();
    const ids = [...'abcdefghijklmnopqrst'];
    for (const [n, id] of ids.entries()) await saveRead(store, id, { at: Math.floor(n / 3), tool: `tool${n % 10}` });
    await saveRead(store, 'u', { status: 'failed', at: 0 });
    expect(await collect(store.calls.results('c'))).toEqual(ids.toReversed());
    const listed = async (filter: object) => (await store.calls.list({ limit: 3, ...filter })).map((c) => c.callId);
    expect(await listed({ tool: 'tool1' })).toEqual(['l', 'b']);
    expect(await listed({ status: 'failed', conversationId: 'c' })).toEqual(['u']);
    expect(await listed({ since: 6 })).toEqual(['t', 's']);
  });

  it('keeps a body of 20 MB', async () => {
    const store = await fresh();
    const body = `${'x'.repeat(20_000_000)}\0õ`;
    await saveRead(store, 'large', { body });
    expect((await store.calls.get('large'))?.body === body).toBe(true);
  });

  it('pauses and resumes a tool, however often it is asked', async () => {
    const { pauses } = await fresh();
    for (const tool of ['b', 'a', 'b', 'c']) await pauses.set(tool, true);
    for (const tool of ['c', 'c']) await pauses.set(tool, false);
    expect(await pauses.all()).toEqual(['a', 'b']);
  });
});
