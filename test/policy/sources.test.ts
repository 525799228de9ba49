// The same rules on a tool of each source.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { defineTool, z } from '../../index.js';
import { calls, ROOT, type Stage, says, stage } from '../support/index.js';
import { statuses } from './shop.js';

const parameters = { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] };
const clientTool = (name, readOnly) => ({ client: { name, description: name, parameters, readOnly } });
const MODULE = `import { defineTool, z } from 'errand';
  export const inModule = defineTool({
    name: 'inModule', description: 'Finds', readOnly: true, parameters: z.object({ query: z.string() }), run: () => 'found',
  });`;
const REMOTE = ['searchProducts', 'inFile', 'notes_find', 'inModule', 'inCode'];

let errand: Stage;
beforeAll(async () => {
  errand = await stage({
    files: {
      'tools.js': MODULE,
      'endpoints.json': [
        {
          endpointId: '1',
          name: 'inFile',
          description: 'Finds',
          url: 'https://shop.example/products',
          params: [{ name: 'query' }],
        },
      ],
    },
    config: ({ shop }) => ({
      cache: false,
      tools: [
        { openapi: './shop.json', baseUrl: shop.url, include: ['searchProducts'] },
        { endpoints: './endpoints.json', baseUrl: shop.url },
        {
          mcp: { command: process.execPath, args: [join(ROOT, 'test/tools/mcp-server.js')] },
          trustHints: true,
          include: ['notes.find'],
        },
        { module: './tools.js' },
        defineTool({
          name: 'inCode',
          description: 'Finds',
          readOnly: true,
          parameters: z.object({ query: z.string() }),
          run: () => 'found',
        }),
        clientTool('locate', true),
        { ...clientTool('ring', false), confirm: 'none' },
      ],
      policy: [
        {
          tools: ['*'],
          facts: Object.fromEntries(REMOTE.map((name) => [name, `$read('${name}', {'query': 'fact'})`])),
          require: [
            { that: "facts.notes_find.id = '9007199254740993' and facts.inCode = 'found'", else: 'A fact is wrong.' },
            { that: "args.query != 'knives'", else: 'No knives.' },
          ],
          limit: { max: 1, per: 'conversation', else: 'Once is enough.' },
        },
      ],
    }),
  });
});
afterAll(() => errand.stop());

function ask(chat, tool, query) {
  errand.model.reset();
  errand.model.next(calls(tool, { query }), says('There.'));
  return chat.say(`Find ${query}`);
}

it.each([...REMOTE, 'locate', 'ring'])(
  'holds %s to a condition and a limit, on facts from each source',
  async (tool) => {
    const chat = errand.chat();
    expect(await ask(chat, tool, 'knives')).toMatchObject({ pending: [], calls: [{ tool, status: 'denied' }] });
    expect(JSON.stringify(errand.model.requests)).toContain('No knives.');

    let reply = await ask(chat, tool, 'spoons');
    if (!REMOTE.includes(tool))
      reply = await errand.client.result(chat.id, { callId: reply.pending[0].callId, result: 1 });
    expect(statuses(reply)).toEqual(['ok']);

    expect(await ask(chat, tool, 'forks')).toMatchObject({ pending: [], calls: [{ tool, status: 'denied' }] });
    expect(JSON.stringify(errand.model.requests)).toContain('Once is enough.');
  },
);

it("gives back the share of a client's write that failed", async () => {
  const chat = errand.chat();
  const [{ callId }] = (await ask(chat, 'ring', 'spoons')).pending;
  await errand.client.result(chat.id, { callId, error: 'No bell.' });
  expect((await ask(chat, 'ring', 'forks')).pending).toMatchObject([{ waitingFor: 'client' }]);
});
