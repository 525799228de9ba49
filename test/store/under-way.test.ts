import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { oneAttemptAtATime } from '../../activities/steps/under-way.js';
import { hold } from '../lifetime/support.js';
import { eventually } from '../support/index.js';
import { onEachDatabase, open } from './stores.js';

const { signal } = new AbortController();

onEachDatabase(({ place }) => {
  it("has a step's second attempt wait for its first, on the same worker and on another", async () => {
    const shared = await place();
    const [here, there] = await Promise.all([shared, shared].map(open));
    const { wait, release } = hold();
    const first = oneAttemptAtATime(here.turns)(['c', 1], signal, () => wait.then(() => 'first'));
    await eventually(() => there.turns.isLeased('another', ''));

    const again = vi.fn(async () => 'again');
    const attempts = [here, there].map(({ turns }) => oneAttemptAtATime(turns)(['c', 1], signal, again));
    expect(await oneAttemptAtATime(there.turns)(['c', 2], signal, async () => 'other')).toBe('other');
    await sleep(500);
    expect(again).not.toHaveBeenCalled();
    release();
    expect(await Promise.all([first, ...attempts])).toEqual(['first', 'first', 'again']);
  });
});
