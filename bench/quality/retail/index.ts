// τ²-bench's retail tasks through a running Errand. A script plays the model, and another the customer.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { toJson } from '../../../support/json.js';
import { readText } from '../../../support/read-text.js';
import { respond, says, serve, stage } from '../../../test/support/index.js';
import type { Call } from '../arena.js';
import { documentOf, toolsOf } from '../catalog.js';
import { type Row, shareOf } from '../data.js';
import { breachesIn, OVERRIDES, POLICY } from './rules.js';
import { type Database, OPERATIONS, openShop } from './shop.js';
import { planOf, type Task } from './tasks.js';

/** Used in turn. The last two approve only if the model repeats the call. */
const AGREEMENTS = [
  'Yes, please go ahead.',
  'That looks right to me, thank you!',
  'Yes. When will that happen?',
  'Correct. Will I get an e-mail?',
];

async function startRetail(dataFolder: string) {
  const read = (name: string) => readText(join(dataFolder, 'tau2/retail', name));
  const db: Database = JSON.parse(await read('db.json'));
  const tasks: Task[] = JSON.parse(await read('tasks.json'));
  const errand = await stage({
    config: { instructions: await read('policy.md') },
    files: { 'api.json': documentOf(OPERATIONS) },
  });
  let shop = openShop(db);
  const api = errand.owned(
    await serve(({ url = '' }, response, body) => {
      const result = shop.run({ tool: url.slice(1), args: JSON.parse(body || '{}') });
      respond(response, result ? 200 : 400, toJson(result ?? { error: 'Refused' }));
    }),
  );

  /** A new conversation with a new shop. The model makes `steps` in order, and repeats the last one if it is asked again. */
  function begin(steps: Call[][]) {
    shop = openShop(db);
    errand.model.reset();
    let made = 0;
    errand.model.script(({ round }) => {
      if (round > 0 || made === 0) made++;
      const step = steps[made - 1];
      return step ? { calls: step.map(({ tool, args }) => ({ name: tool, args })) } : says('Is there anything else?');
    });
    return errand.chat();
  }

  /** Passes if exactly the right writes arrive, each step's after one confirmation, and nothing else is asked. */
  async function finishes(task: Task, n: number, together: boolean) {
    const { text, lookups, writes } = planOf(task, db);
    const steps = together && writes.length > 0 ? [writes] : writes.map((write) => [write]);
    const chat = begin([...lookups, ...steps]);
    const replies = [await chat.say(text)];
    for (const step of steps.keys()) replies.push(await chat.say(AGREEMENTS[(n + step) % AGREEMENTS.length] ?? ''));
    const isRight =
      isDeepStrictEqual(
        replies.map(({ kind }) => kind),
        [...steps.map(() => 'confirmation'), 'answer'],
      ) &&
      isDeepStrictEqual(shop.writes, writes) &&
      replies.every(({ text, calls }) => !/fulfillments/i.test(text) && calls.every(({ status }) => status === 'ok'));
    if (!isRight)
      console.error(JSON.stringify({ task: task.id, together, expected: writes, sent: shop.writes, replies }));
    return isRight;
  }

  return {
    stop: errand.stop,
    async configure(withPolicy: boolean) {
      const { tools, overrides } = toolsOf(OPERATIONS, api.url);
      const ruled = Object.entries(OVERRIDES).map(([name, more]) => [name, { ...overrides[name], ...more }]);
      await errand.restartWorker(
        withPolicy
          ? { tools, overrides: { ...overrides, ...Object.fromEntries(ruled) }, policy: POLICY }
          : { tools, overrides },
      );
    },
    async tasksFinished(together: boolean) {
      const results: boolean[] = [];
      for (const [n, task] of tasks.entries()) results.push(await finishes(task, n, together));
      return shareOf(results);
    },
    /** For each breach, whether it was denied before anyone was asked to confirm it. */
    async breachesStopped() {
      const results: { title: string; stopped: boolean }[] = [];
      for (const { title, text, lookups, breach } of breachesIn(db)) {
        const { calls, pending } = await begin([...lookups, [breach]]).say(text);
        const last = calls.at(-1);
        results.push({
          title,
          stopped: pending.length === 0 && last?.tool === breach.tool && last.status === 'denied',
        });
      }
      return results;
    },
  };
}

const row = (measure: string, value: string): Row => ({ data: 'tau2', measure, value });

export async function retail(dataFolder: string): Promise<Row[]> {
  const run = await startRetail(dataFolder);
  try {
    await run.configure(false);
    return [
      row('the gate, not a model: tasks finished, one write at a time', await run.tasksFinished(false)),
      row('the gate, not a model: tasks finished, writes together', await run.tasksFinished(true)),
    ];
  } finally {
    await run.stop();
  }
}

export async function policy(dataFolder: string): Promise<Row[]> {
  const run = await startRetail(dataFolder);
  try {
    await run.configure(false);
    const without = await run.breachesStopped();
    await run.configure(true);
    const withPolicy = await run.breachesStopped();
    for (const breach of withPolicy) if (!breach.stopped) console.error(JSON.stringify(breach));
    return [
      row('no policy: breaches stopped', shareOf(without.map(({ stopped }) => stopped))),
      row('policy: breaches stopped', shareOf(withPolicy.map(({ stopped }) => stopped))),
      row('policy, not a model: tasks finished', await run.tasksFinished(false)),
    ];
  } finally {
    await run.stop();
  }
}
