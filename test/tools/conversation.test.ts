import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { defineTool } from '../../protocol/define-tool.js';
import { calls, respond, type Stage, serve, stage } from '../support/index.js';
import { documentOf, jsonBody } from './setup.js';

const lines = {
  items: { properties: { part: { type: 'string' }, quantity: { type: 'integer' } }, required: ['part', 'quantity'] },
};
const document = documentOf({
  '/me': { get: { operationId: 'whoAmI' } },
  '/log': { get: { operationId: 'readLog' } },
  '/claims': {
    post: {
      operationId: 'claim',
      requestBody: jsonBody({
        properties: { receipt: { type: 'string', format: 'binary' }, due: { type: ['string', 'null'] } },
      }),
    },
  },
  '/baskets': {
    post: {
      operationId: 'buy',
      requestBody: jsonBody({ properties: { lines, currency: { default: 'EUR' } }, required: ['lines', 'currency'] }),
    },
  },
});
const greet = defineTool({
  name: 'greet',
  description: 'Greets',
  parameters: z.object({ name: z.string() }),
  readOnly: true,
  run: ({ name }, { context }) => `${context.greeting}, ${name}`,
});

const bought = [];
let api: Awaited<ReturnType<typeof serve>>;
let errand: Stage;
beforeAll(async () => {
  api = await serve(({ url, headers }, response, body) => {
    if (url === '/baskets') bought.push(JSON.parse(body));
    if (url === '/claims') return respond(response, 200, { ok: false, error: 'too_late', got: JSON.parse(body) });
    respond(
      response,
      200,
      url === '/log' ? Array.from({ length: 20_000 }, (_, n) => `entry ${n}`) : { seen: headers.authorization },
    );
  });
  const tools = [
    { openapi: 'api.json', baseUrl: api.url, auth: { userToken: (userId) => `private-token-of-${userId}` } },
    { mcp: { command: process.execPath, args: [`${import.meta.dirname}/mcp-server.js`] }, include: ['notes.*'] },
    greet,
  ];
  errand = await stage({ config: { tools }, files: { 'api.json': document } });
});
afterAll(() => Promise.all([errand?.stop(), api?.stop()]));

it("keeps a user's token from the model and the store, though the API echoes it", async () => {
  errand.model.when('Who am I', calls('whoAmI'));
  expect((await errand.chat({ userId: 'ann' }).say('Who am I?')).text).toContain('Bearer [redacted]');
  const stored = readdirSync(errand.dataDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => readFileSync(`${file.parentPath}/${file.name}`, 'latin1'))
    .join();
  expect(stored).toContain('[redacted]');
  expect(stored + JSON.stringify(errand.model.requests)).not.toContain('private-token');
});

it('lets the model read past the view of a large result', async () => {
  const readOn = ({ results }) =>
    calls('read_result', { callId: /callId "(.+?)"/.exec(results[0])[1], path: '/19876' });
  errand.model.when('the log', calls('readLog'), readOn);
  const reply = await errand.chat({ userId: 'ann' }).say('Read the log');
  expect(reply.text).toMatch(/more items"\] entry 19876$/);
});

it('asks for a field missing from a list, and confirms the default that it will send', async () => {
  errand.model.when('bells', calls('buy', { lines: [{ part: 'bell' }] }));
  const chat = errand.chat({ userId: 'ann' });
  expect((await chat.say('Buy bells')).missing).toEqual(['lines.0.quantity']);
  const asked = await chat.say('3');
  const args = { lines: [{ part: 'bell', quantity: 3 }], currency: 'EUR' };
  expect(asked.pending[0].args).toEqual(args);
  await chat.approve(asked);
  expect(bought).toEqual([args]);
});

it("sends an earlier turn's file and a null once confirmed, and takes a refusal in a 200 for one", async () => {
  const chat = errand.chat({ userId: 'ann' });
  await chat.say('Keep this', {
    attachments: [{ name: 'r.txt', mediaType: 'text/plain', bytes: Buffer.from('Paid') }],
  });
  errand.model.when('Claim it', calls('claim', { receipt: 'r.txt', due: null }));
  const asked = await chat.say('Claim it, with no due date');
  expect(asked.pending[0].args).toEqual({ receipt: 'r.txt', due: null });
  await errand.restartWorker();
  expect((await chat.approve(asked)).calls).toMatchObject([{ status: 'failed' }]);
  expect(errand.model.requests.at(-1).messages.findLast(({ role }) => role === 'tool').content).toContain(
    `{"receipt":"${btoa('Paid')}","due":null}`,
  );
});

it('runs a code tool at once, and an MCP tool once confirmed', async () => {
  errand.model.when('Greet', calls('greet', { name: 'Mari' }));
  errand.model.when('notes', calls('notes_find', { query: 'chain' }));
  const chat = errand.chat({ context: { greeting: 'Tere' } });
  expect((await chat.say('Greet Mari')).text).toContain('Tere, Mari');
  expect((await chat.approve(await chat.say('Find notes on the chain'))).text).toContain('9007199254740993');
});

it('names its own reader of results as the model knows it, where the team has taken the name', async () => {
  const code = {
    name: 'read_result',
    description: 'Reads a lab result',
    readOnly: true,
    run: () => 'x'.repeat(50_000),
  };
  const own = await stage({ config: { tools: [{ code }] } });
  onTestFinished(own.stop);
  own.model.next(calls('read_result'));
  await own.chat().say('Show my lab result');
  const [first, second] = own.model.requests;
  expect(first.tools.map((tool) => tool.function.name)).toEqual(
    expect.arrayContaining(['read_result', 'read_result_2']),
  );
  expect(second.messages.at(-1).content).toContain('call read_result_2 with');
});

it("shows a schema's example to the user in place of its pattern, and never to the model", async () => {
  const properties = { plate: { type: 'string', pattern: '^\\d{3}[A-Z]{3}$', examples: ['123ABC'] } };
  const client = { name: 'findCar', description: 'Finds a car', parameters: { properties, required: ['plate'] } };
  const own = await stage({ config: { tools: [{ client }] } });
  onTestFinished(own.stop);
  own.model.next(calls('findCar', { plate: 'x1' }));
  expect((await own.chat().say('Find the car x1')).text).toContain('123ABC');
  expect(JSON.stringify(own.model.requests)).not.toContain('123ABC');
});
