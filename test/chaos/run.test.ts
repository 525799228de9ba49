import { expect, it } from 'vitest';
import { runChaos } from '../../bench/chaos/run.js';
import { testTemporal } from '../support/index.js';

it('keeps every promise through one fault of each kind', { timeout: 300_000 }, async () => {
  // For its build. The run has a server of its own to kill.
  await testTemporal();
  const { violations, faults, traffic } = await runChaos({ seed: 1, conversations: 20, faults: 12 });
  expect(violations).toEqual([]);
  expect(Object.keys(faults)).toHaveLength(10);
  expect(traffic['writes that arrived']).toBeGreaterThan(10);
});

it('fails on a build that sends a write again', { timeout: 120_000 }, async () => {
  await testTemporal();
  const { violations } = await runChaos({ seed: 1, conversations: 3, faults: 1, withoutClaim: true });
  expect(violations).toContainEqual(expect.stringMatching(/arrived twice/));
});
