// Every way in, on a small input and a large one.
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { WORKFLOW_TASK_TIMEOUT_MS, WORKFLOW_TYPE, workflowIdOf } from '../../protocol/names.js';
import { respond, says, serve } from '../../test/support/index.js';
import { commandTimes, storeCopies } from './commands.js';
import { type Errand, stageIn } from './contestants.js';
import { toolTurn } from './dialogues.js';
import { median, printTable, typical } from './measure.js';
import type { World } from './world.js';

type Row = [string, number];

const RUNS = 40;

/** The median of a adapter's tool turns, in conversations of ten, once it is warm. */
async function turnsThrough(adapter: (id: string, text: string) => Promise<unknown>, runs = RUNS): Promise<number> {
  const name = randomUUID();
  const turn = (run: number) => adapter(`${name}-${Math.floor(run / 10)}`, toolTurn(run % 10));
  await typical(runs, turn);
  return typical(runs, (run) => turn(runs + run));
}

async function posted({ request }: Errand, path: string, body: object, headers?: Record<string, string>) {
  const response = await request(path, body, headers);
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
}

async function adapters(world: World, errand: Errand, pushes: EventEmitter): Promise<Row[]> {
  const orchestration = (chatId: string, message: string) => ({
    chatId,
    message,
    authorId: chatId,
    url: 'bench',
    conversationHistory: [],
  });
  const ways: Record<string, (id: string, text: string) => Promise<unknown>> = {
    client: (id, text) => errand.client.send(id, text),
    'signal in, channel out': (id, text) =>
      Promise.all([
        once(pushes, 'push'),
        world.temporal.workflow.signalWithStart(WORKFLOW_TYPE, {
          workflowId: workflowIdOf(id),
          taskQueue: errand.temporal.taskQueue,
          workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
          signal: 'message',
          signalArgs: [{ text, replyTo: { channel: 'bench', address: id } }],
        }),
      ]),
    'POST …/messages': (id, text) => posted(errand, `/v1/conversations/${id}/messages`, { text }),
    '/orchestrate': (id, text) => posted(errand, '/orchestrate', orchestration(id, text)),
    '/orchestrate/stream': (id, text) => posted(errand, '/orchestrate/stream', orchestration(id, text)),
    '/v1/chat/completions': (id, content) =>
      posted(
        errand,
        '/v1/chat/completions',
        { model: 'errand', messages: [{ role: 'user', content }] },
        { 'x-conversation-id': id },
      ),
    '/v1/chat': (id, text) =>
      posted(errand, '/v1/chat', {
        id,
        messages: [{ id: randomUUID(), role: 'user', parts: [{ type: 'text', text }] }],
      }),
  };
  const rows: Row[] = [];
  await turnsThrough((id, text) => errand.client.send(id, text), 200);
  for (const [name, adapter] of Object.entries(ways))
    rows.push([`a tool turn by ${name}`, await turnsThrough(adapter)]);
  return rows;
}

async function results({ shop }: World, errand: Errand): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, lines] of Object.entries({ '1 KB': 10, '1 MB': 10_000, '10 MB': 100_000 })) {
    const items = Array.from({ length: lines }, (_, line) => ({ line, text: `Line ${line}`.padEnd(75, '.') }));
    shop.on('getOrder', { body: JSON.stringify({ items }) });
    rows.push([`a turn with a ${name} result`, await typical(9, () => errand.client.send(randomUUID(), toolTurn(0)))]);
  }
  shop.reset();
  return rows;
}

/** From the model's first token to the last of the readers having it. */
async function firstToken({ model }: World, errand: Errand, readers: number): Promise<Row> {
  const times: number[] = [];
  for (let run = 0; run < 9; run++) {
    const id = randomUUID();
    const streams = await Promise.all(
      Array.from({ length: readers }, () => errand.request(`/v1/conversations/${id}/events`)),
    );
    const seen = streams.map(async ({ body }) => {
      for await (const chunk of body ?? []) if (Buffer.from(chunk).includes('event: delta')) return;
    });
    const asked = new Promise<number>((resolve) =>
      model.when(id, () => {
        resolve(performance.now());
        return says(['One', ' two'], { pace: 400 });
      }),
    );
    const reply = errand.client.send(id, id);
    await Promise.all(seen);
    times.push(performance.now() - (await asked));
    await reply;
  }
  return [`first token to ${readers} SSE ${readers === 1 ? 'reader' : 'readers'}`, median(times)];
}

async function catalog(world: World, tools: number): Promise<Row[]> {
  const others = Array.from({ length: tools - 8 }, (_, n) => [
    `/ledgers/${n}`,
    { get: { operationId: `ledger${n}`, summary: `Read the entries of ledger ${n}`, responses: {} } },
  ]);
  const { document } = world.shop;
  const errand = await stageIn(world, {
    files: { 'shop.json': { ...document, paths: { ...Object.fromEntries(others), ...document.paths } } },
  });
  try {
    return [
      [`a tool turn with ${tools} tools`, await turnsThrough((id, text) => errand.client.send(id, text), 200)],
      [`errand tools, ${tools} tools`, await typical(3, () => errand.run('tools', '--json'))],
    ];
  } finally {
    await errand.stop();
  }
}

/** With `ERRAND_STORE` set, all of this runs on that Postgres database. */
export async function wide(world: World, only = ''): Promise<void> {
  const pushes = new EventEmitter();
  const channel = await serve((_request, response) => {
    respond(response, 200);
    pushes.emit('push');
  });
  const channels = { bench: { url: channel.url, secret: `whsec_${Buffer.alloc(24, 1).toString('base64')}` } };
  const errand = await stageIn(world, { config: { channels }, env: { ERRAND_STORE: process.env.ERRAND_STORE } });
  const among = async (count: number, from: number): Promise<Row[]> => {
    await storeCopies(errand, count, from);
    const turn = await turnsThrough((id, text) => errand.client.send(id, text));
    const times = { 'a tool turn': turn, ...(await commandTimes(errand)) };
    return Object.entries(times).map(([what, ms]) => [`${what}, ${count} conversations`, ms]);
  };
  const parts = {
    adapters: () => adapters(world, errand, pushes),
    results: () => results(world, errand),
    readers: async () => [await firstToken(world, errand, 1), await firstToken(world, errand, 1000)],
    stored: async () => [...(await among(10, 0)), ...(await among(100_000, 10))],
    catalog: async () => [...(await catalog(world, 10)), ...(await catalog(world, 5000))],
  };
  try {
    for (const [name, part] of Object.entries(parts))
      if (name.includes(only)) printTable([name, 'median ms'], await part());
  } finally {
    await Promise.all([errand.stop(), channel.stop()]);
  }
}
