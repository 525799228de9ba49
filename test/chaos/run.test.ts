import { expect, it } from 'vitest';
import { runChaos } from '../../bench/chaos/run.js';
import { testTemporal } from '../support/index.js';

it('keeps every promise through one fault of each kind', { timeout: 300_000 }, async () => {
  // For its build. The run has a server of its own to kill.
  await testTemporal();
  const { violations, faults, traffic } = await runChaos({ seed: 1, conversations: 20, faults: 11 });
  expect(violations).toEqual([]);
  expect(Object.keys(faults)).toHaveLength(9);
  expect(traffic['writes that arrived']).toBeGreaterThan(10);
});
