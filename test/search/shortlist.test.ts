import { describe, expect, it, onTestFinished } from 'vitest';
import { createShortlist } from '../../activities/prompt/shortlist.js';
import { builtinTool } from '../../activities/tools/builtin.js';
import { parseConfig } from '../../support/load-config.js';
import { calls, respond, says, serve, stage } from '../support/index.js';
import { shopDocument } from '../support/shop-operations.js';

const ledgers = (count: number) =>
  Array.from({ length: count }, (_, n) => builtinTool({ name: `ledger${n}`, description: 'Reads a ledger' }));
const tools = [...ledgers(300), builtinTool({ name: 'getForecast', description: 'Tells the weather' })];

async function namesFor(query: string, { keep = [] as string[], written = {} } = {}) {
  const { shortlist } = createShortlist(parseConfig(written, '.'), tools);
  return (await shortlist({ query, keep, limit: 3 })).map(({ name }) => name);
}

it('offers a small catalog whole, with no search tool', async () => {
  const { shortlist, searchTool } = createShortlist(parseConfig({}, '.'), ledgers(5));
  expect(await shortlist({ query: 'weather', keep: [], limit: 5 })).toHaveLength(5);
  expect(searchTool).toBeUndefined();
});

it('finds a tool by its examples', async () => {
  const taught = {
    ...builtinTool({ name: 'op7', description: 'Op 7' }),
    override: { examples: ['Mul on rehv katki'] },
  };
  const { shortlist } = createShortlist(parseConfig({}, '.'), [...tools, taught]);
  expect(await shortlist({ query: 'rehv läks katki', keep: [], limit: 1 })).toEqual([taught]);
});

it('holds the tools in use and the best matches, in catalog order', async () => {
  const keep = ['ledger250', 'gone', 'ledger7'];
  expect(await namesFor('How is the weather?', { keep })).toEqual(['ledger7', 'ledger250', 'getForecast']);
});

describe('among tools that share more of its words, a request finds', () => {
  const crowd = (description: string) =>
    Array.from({ length: 60 }, (_, n) => builtinTool({ name: `other${n}`, description }));

  it.each([
    ['a synonym', 'Rent a flat', 'Lists each apartment', 'Rent a bike'],
    ['an inflected word’s synonym', 'Which physicians work here?', 'Lists the doc on duty', 'Work orders'],
    ['the kind of a name', 'Anything on in Denver?', 'Concerts by state capital', 'Reads a ledger'],
    ['the kind of a value', 'Put [3, 1, 2] right', 'Takes an array', 'Reads a ledger'],
    [
      'its last sentence',
      'My quarterly invoice ledger report looks odd, but never mind. Weather?',
      'Tells the weather',
      'Quarterly invoice ledger report',
    ],
  ])('a tool by %s', async (_, query, description, others) => {
    const all = [...crowd(others), builtinTool({ name: 'wanted', description }), ...crowd('Something else')];
    const { shortlist } = createShortlist(parseConfig({}, '.'), all);
    expect((await shortlist({ query, keep: [], limit: 8 })).map(({ name }) => name)).toContain('wanted');
  });
});

it('leaves the parameters of a very large catalog unresolved', async () => {
  const unresolved = ledgers(1001).map((tool) =>
    Object.defineProperty(tool, 'parameters', { get: expect.unreachable }),
  );
  const { shortlist } = createShortlist(parseConfig({}, '.'), unresolved);
  const [found] = await shortlist({ query: 'ledger 1000', keep: [], limit: 1 });
  expect(found?.name).toBe('ledger1000');
});

it('finds by meaning where there is an embeddings model, and by words when it fails', async () => {
  let isUp = true;
  const server = await serve((_request, response, body) => {
    const vectorOf = (text: string, index: number) => ({
      index,
      embedding: /weather|umbrella/.test(text) ? [2, 0] : [0, 1],
    });
    respond(response, isUp ? 200 : 500, { data: JSON.parse(body).input.map(vectorOf) });
  });
  onTestFinished(server.stop);
  const written = { embeddings: { name: 'vectors', baseUrl: server.url } };
  expect(await namesFor('Do I need an umbrella?')).not.toContain('getForecast');
  expect(await namesFor('Do I need an umbrella?', { written })).toContain('getForecast');
  const byName = { model: { name: 'chat', baseUrl: server.url }, embeddings: { name: 'vectors' } };
  expect(await namesFor('Do I need an umbrella?', { written: byName })).toContain('getForecast');
  isUp = false;
  expect(await namesFor('How is the weather?', { written })).toContain('getForecast');
});

async function largeShop() {
  const others = Array.from({ length: 100 }, (_, n) => [`/ledgers/${n}`, { get: { operationId: `ledger${n}` } }]);
  const shop = shopDocument('http://shop.invalid');
  const errand = await stage({
    files: { 'shop.json': { ...shop, paths: { ...Object.fromEntries(others), ...shop.paths } } },
  });
  onTestFinished(errand.stop);
  return errand;
}

it('offers the tool that the last reply suggested, when the user only agrees', async () => {
  const errand = await largeShop();
  errand.model.when('unhappy', says('Would you like a refund?'));
  errand.model.when('Yes, please', calls('refundOrder'));
  const chat = errand.chat();
  await chat.say('I am unhappy');
  await chat.say('Yes, please');
  expect(errand.model.requests[1].tools.map((tool) => tool.function.name)).toContain('refundOrder');
});

it('keeps a shortlist until a message needs a tool that it lacks', async () => {
  const errand = await largeShop();
  errand.model.when('hours', calls('getOpeningHours'), says('Nine.'));
  const chat = errand.chat();
  for (const text of ['Your opening hours?', 'Splendid', 'And the opening hours again?', 'Show ledger 99'])
    await chat.say(text);
  const lists = errand.model.requests.map(({ tools }) => tools.map((tool) => tool.function.name).join());
  expect(new Set(lists.slice(0, -1)).size).toBe(1);
  expect([lists[0].includes('ledger99'), lists.at(-1).includes('ledger99')]).toEqual([false, true]);
});

it('lets the model search for a tool that was not offered, and then call it', async () => {
  const errand = await largeShop();
  errand.model.when('avatud', calls('search_tools', { query: 'opening hours' }), calls('getOpeningHours'));
  const reply = await errand.chat().say('Millal olete avatud?');
  const offered = errand.model.requests.map(({ tools = [] }) => tools.map((tool) => tool.function.name));
  expect(offered[0]).not.toContain('getOpeningHours');
  expect(offered[1]).toContain('getOpeningHours');
  expect(reply.calls.map(({ tool }) => tool)).toEqual(['getOpeningHours']);
});

it.each([25, 26])('offers at most 32 tools, and a way to each of %i, with every feature on', async (count) => {
  const paths = Array.from({ length: count }, (_, n) => [`/ledgers/${n}`, { get: { operationId: `ledger${n}` } }]);
  const errand = await stage({
    files: {
      'shop.json': { ...shopDocument('http://shop.invalid'), paths: Object.fromEntries(paths) },
      'docs/help.md': 'Shipping is free.',
      'skills/returns/SKILL.md': '---\ndescription: Returns\n---\nBe kind.',
    },
    config: { knowledge: './docs', skills: './skills', memory: true, handover: { when: 'On request.' } },
  });
  onTestFinished(errand.stop);
  await errand.chat({ userId: 'mari' }).say('Tell me a joke');
  const names = errand.model.requests[0].tools.map((tool) => tool.function.name);
  expect(names).toHaveLength(32);
  expect(names.includes('search_tools')).toBe(names.filter((name) => name.startsWith('ledger')).length < count);
});
