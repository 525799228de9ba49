import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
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

it('runs a code tool at once, and an MCP tool once confirmed', async () => {
  errand.model.when('Greet', calls('greet', { name: 'Mari' }));
  errand.model.when('notes', calls('notes_find', { query: 'chain' }));
  const chat = errand.chat({ context: { greeting: 'Tere' } });
  expect((await chat.say('Greet Mari')).text).toContain('Tere, Mari');
  expect((await chat.approve(await chat.say('Find notes on the chain'))).text).toContain('9007199254740993');
});
