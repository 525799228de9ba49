import { expect, it } from 'vitest';
import { onEachDatabase } from './stores.js';

const run = (runId: string) => ({ runId, taskQueue: 'errand' });

onEachDatabase(({ fresh }) => {
  it('lets one worker restart a run, once', async () => {
    const { restarts } = await fresh();
    const begun = (await Promise.all([1, 2, 3].map(() => restarts.begin('c', run('old'))))).filter(Boolean);
    expect(begun).toMatchObject([{ conversationId: 'c', runIds: ['old'] }]);
    expect(await restarts.takeOver('errand')).toEqual([]);
    await restarts.finish(begun[0]);
    expect(await restarts.begin('c', run('old'))).toBeUndefined();
    expect([await restarts.isBarred('old'), await restarts.isBarred('new')]).toEqual([true, false]);
    expect(await restarts.begin('c', run('new'))).toBeDefined();
  });

  it('holds new runs back during a restart, and bars those that it ends', async () => {
    const { restarts, conversations } = await fresh();
    const restart = await restarts.begin('c', run('old'));
    await expect(conversations.ensure('c', 'fresh')).rejects.toThrow('being restarted');
    expect(await restarts.add({ ...restart, token: 'stale' }, 'fresh')).toBeUndefined();
    await restarts.finish({ ...restart, token: 'stale' });
    await expect(conversations.ensure('c', 'fresh')).rejects.toThrow('being restarted');

    await restarts.finish(await restarts.add(restart, 'fresh'));
    expect([await conversations.ensure('c', 'fresh'), await conversations.ensure('c', 'new')]).toEqual([false, true]);
  });

  it('keeps holding them if the conversation is forgotten meanwhile', async () => {
    const { restarts, conversations } = await fresh();
    const restart = await restarts.begin('c', run('old'));
    await conversations.forget('c', []);
    expect(await restarts.add(restart, 'fresh')).toBeUndefined();
    await restarts.finish(restart);
    await expect(conversations.ensure('c', 'new')).rejects.toThrow('being restarted');
  });
});
