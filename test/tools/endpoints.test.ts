import { expect, it } from 'vitest';
import { acceptArguments } from '../../activities/language/schema/arguments.js';
import { apiOf, catalogOf } from './setup.js';

const endpoint = (more) => ({
  endpointId: '1',
  name: 'tool',
  description: 'A tool',
  url: 'https://ferries.example/times',
  ...more,
});

async function load(...endpoints) {
  const api = await apiOf();
  const catalog = await catalogOf({ tools: [{ endpoints: 'e.json', baseUrl: api.url }] }, { 'e.json': endpoints });
  return { ...catalog, requests: api.requests };
}

it('sends typed values in the query of a GET and the body of a POST', async () => {
  const params = Object.entries({ Näitaja: 'whatever', at: 'datetime', lat: 'float', query: 'object' }).map(
    ([name, type]) => ({ name, type }),
  );
  const { tools, run, requests } = await load(endpoint({ params }), endpoint({ name: 'post', method: 'post', params }));
  const given = { Näitaja: 5, at: '2031-03-05T09:15:00.5+02:00', lat: '58.4', query: { a: 1 } };
  for (const tool of tools) await run(tool.name, acceptArguments(tool, given).valid);
  const sent = { Näitaja: '5', at: '2031-03-05T07:15:00Z', lat: 58.4, query: { a: 1 } };
  expect(Object.fromEntries(new URLSearchParams(requests[0].url.split('?')[1]))).toEqual({
    ...sent,
    lat: '58.4',
    query: '{"a":1}',
  });
  expect(JSON.parse(requests[1].body)).toEqual(sent);
  expect(acceptArguments(tools[0], { at: '2031-03-05 09:15' }, 'Europe/Tallinn').valid.at).toBe('2031-03-05T09:15:00Z');
});

it("fills a URL's placeholders and keeps its query", async () => {
  const { run, requests } = await load(
    endpoint({ url: 'https://ferries.example/lines/{id}?v=2&lang=et', params: [{ name: 'lang' }] }),
  );
  await run('tool', { id: 'a/b', lang: 'en' });
  expect(requests[0].url).toBe('/lines/a%2Fb?v=2&lang=en');
});

it('takes a POST for a write unless it is cacheable', async () => {
  const { tools } = await load(
    ...[{}, { cacheable: false }, { method: 'POST' }, { method: 'POST', cacheable: true, cache_ttl_seconds: 5 }].map(
      endpoint,
    ),
  );
  expect(tools.map(({ effect, settings }) => `${effect} ${settings.cacheTtl}`)).toEqual([
    'read 1800000',
    'read 0',
    'write 0',
    'read 5000',
  ]);
});

it.each([
  [{ url: 'ferries' }, /e.json, endpoint tool: url: must be a URL/],
  [{ url: 'https://{host}/times' }, /parameter in its host/],
  [{ params: [{ name: 'a', required: 'maybe' }] }, /params.0.required/],
  [{ params: [{ name: 'a' }, { name: 'a' }] }, /has a name twice/],
])('names the fault in %j', async (flaw, message) => {
  await expect(load(endpoint(flaw))).rejects.toThrow(message);
});
