import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from '@temporalio/worker';
import { beforeAll, describe, expect, it } from 'vitest';
import { workflowIdOf } from '../../protocol/names.js';
import { installRuntime } from '../../workers/runtime.js';
import { ROOT, testTemporal } from '../support/index.js';
import { scenarios } from './scenarios.js';

const folder = join(ROOT, 'test/histories/recorded');
const recorded = readdirSync(folder).map((file) => ({
  workflowId: workflowIdOf(file.split('.')[0] ?? ''),
  history: JSON.parse(readFileSync(join(folder, file), 'utf8')),
}));

/** The workflows whose histories do not replay on this bundle, each with the reason. */
async function faultsOf(change = (code: string) => code) {
  const code = change(readFileSync(join(ROOT, 'dist/workflow-bundle.js'), 'utf8'));
  const faults = [];
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle: { code } }, recorded)) {
    if (error) faults.push(`${workflowId}: ${error.message}`);
  }
  return faults;
}

describe('conversations that are open during a deploy', () => {
  beforeAll(async () => {
    await testTemporal();
    installRuntime();
  });

  it('have a recorded history for every scenario', () => {
    expect(new Set(recorded.map(({ workflowId }) => workflowId))).toEqual(
      new Set(Object.keys(scenarios).map(workflowIdOf)),
    );
  });

  it('replay on the present code', async () => {
    expect(await faultsOf()).toEqual([]);
  });

  it('do not replay on a gate that decides differently', async () => {
    const faults = await faultsOf((code) => code.replace('LOOP_AT = 3', 'LOOP_AT = 2'));
    expect(faults).toEqual([expect.stringMatching(/conversation:answers: .*nondeterminism/i)]);
  });
});
