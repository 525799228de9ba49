// Errand leans on two things that Temporal's SDK does not promise. An upgrade that changes either must fail here.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from '@temporalio/worker';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { log } from '../../support/log.js';
import { eventually, ROOT, type Stage, stage } from '../support/index.js';
import { bareSender } from './support.js';

const creating = vi.spyOn(Worker, 'createWorkflowCreator');
let errand: Stage;
beforeAll(async () => {
  errand = await stage();
});
afterAll(() => errand.stop());

it("runs workflow code with no time limit, by way of the SDK's protected factory", () => {
  expect(creating.mock.calls.map(([, options]) => options.isolateExecutionTimeoutMs)).toEqual([undefined]);
  expect(readFileSync(join(ROOT, 'node_modules/@temporalio/worker/lib/worker.js'), 'utf8')).toContain(
    'compiledOptions.isolateExecutionTimeoutMs',
  );
});

it('captures no stack for a promise', async () => {
  const chat = errand.chat();
  await chat.say('Hello');
  expect(await (await bareSender(errand)).workflow(chat.id).query('__stack_trace')).toBe('');
});

it('logs a fault in workflow code with its stack', async () => {
  const logged = vi.spyOn(log, 'error');
  const chat = errand.chat();
  await chat.say('Hello');
  await (await bareSender(errand)).workflow(chat.id).terminate();
  // A stored state that the gate cannot work with.
  const { look } = errand.store.conversations;
  const broken = vi.spyOn(errand.store.conversations, 'look').mockImplementation(async (...key) => {
    const found = await look(...key);
    return { ...found, conversation: { ...found.conversation, lastCalls: null } };
  });
  expect((await chat.say('Hello').finally(() => broken.mockRestore())).kind).toBe('error');
  await eventually(() =>
    expect(logged).toHaveBeenCalledWith(
      expect.objectContaining({ stack: expect.stringMatching(/TypeError.*at lapse/s) }),
      'The gate failed',
    ),
  );
});
