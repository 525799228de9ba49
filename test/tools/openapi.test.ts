import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { acceptArguments, missingArguments } from '../../activities/language/schema/arguments.js';
import { buildTool } from '../../activities/tools/build-tool.js';
import { openSource } from '../../activities/tools/sources/index.js';
import { UsageError } from '../../support/errors.js';
import { parseConfig } from '../../support/load-config.js';
import { makeFolder } from '../support/folder.js';
import { respond } from '../support/http.js';
import { apiOf, catalogOf, documentOf, jsonBody, served } from './setup.js';

const string = { type: 'string' };
const integer = { type: 'integer' };
const one = (operation, path = '/things', method = 'post', rest = {}) =>
  documentOf({ [path]: { [method]: { operationId: 'tool', ...operation } } }, rest);

async function requestFor(document, args, source = {}) {
  const { run, requests } = await served({ document, source });
  expect(await run('tool', args)).toMatchObject({ ok: true });
  return requests[0];
}

describe('loading', () => {
  it('names every operation, and lets no flaw cost another', async () => {
    const { names, find } = await served({
      document: documentOf({
        '/a/{id}': { get: {}, put: { operationId: 'save.it' }, post: { operationId: 'save_it' }, summary: 'A' },
        '/b': { get: { operationId: 'list', parameters: [null, { name: 'q', in: 'query' }] } },
        '/c': { get: { operationId: 'list', parameters: 'none', requestBody: jsonBody({ $ref: '#/nowhere' }) } },
        '/d': { get: { operationId: 'x'.repeat(90) }, post: null },
        '/e': { $ref: '#/paths/~1e' },
      }),
    });
    expect(names).toEqual([
      'get_a_id',
      'save_it_2',
      'save_it',
      'list',
      'list_2',
      expect.stringMatching(/^x{55}_\w{8}$/),
    ]);
    expect(find('get_a_id').parameters).toEqual({ type: 'object', properties: { id: string }, required: ['id'] });
    expect(Object.keys(find('list').parameters.properties)).toEqual(['q']);
    expect(missingArguments(find('list_2'), {})).toEqual([]);
  });

  it('survives any JSON in the place of an operation', async () => {
    const words = [
      'parameters',
      'requestBody',
      'content',
      'application/json',
      'schema',
      'properties',
      'items',
      'allOf',
    ];
    const more = ['oneOf', 'required', 'type', 'enum', 'name', 'in', '$ref', 'additionalProperties', 'discriminator'];
    const values = [fc.constantFrom('query', 'object', 'array', '#/paths', '#', true, null, 1)];
    const junk = fc.object({ key: fc.constantFrom(...words, ...more), values, maxDepth: 5 });
    const operations = fc
      .sample(junk, { seed: 3, numRuns: 300 })
      .flatMap((each) => [
        each,
        { requestBody: jsonBody(each) },
        { parameters: [{ name: 'a', in: 'query', ...each }] },
      ]);
    const document = documentOf(Object.fromEntries(operations.map((post, n) => [`/${n}`, { post }])));
    const folder = makeFolder({ 'api.json': document });
    onTestFinished(folder.remove);
    const config = parseConfig({ tools: [{ openapi: 'api.json', baseUrl: 'http://127.0.0.1:1' }] }, folder.dir);
    const source = await openSource(config.tools[0], folder.dir);
    const built = await Promise.allSettled(
      source.operations.map((operation) => buildTool(config, { name: 'tool', operation, source, override: {} })),
    );
    const tools = built.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
    for (const each of built) if (each.status === 'rejected') expect(each.reason).toBeInstanceOf(UsageError);
    expect(tools.length).toBeGreaterThan(600);
    for (const tool of tools) {
      expect(JSON.parse(JSON.stringify(tool.parameters)).type).toBe('object');
      expect(() => missingArguments(tool, acceptArguments(tool, { a: 1, body: [{}] }).valid)).not.toThrow();
    }
  });

  it('reads YAML with pasted JSON, whose closing brackets stand under their keys', async () => {
    const parameter = 'parameters: [\n        {"name": "size", "in": "query", "schema": {"enum": [0x10, 2]}}\n      ]';
    const text = `openapi: 3.0.0\npaths:\n  /a:\n    get:\n      ${parameter}\n`;
    const { tools } = await catalogOf(
      { tools: [{ openapi: 'api.yaml', baseUrl: 'http://127.0.0.1:1' }] },
      { 'api.yaml': text },
    );
    expect(tools[0].parameters.properties.size.enum).toEqual([16, 2]);
  });

  it('reads YAML that is spread over files, merge keys included', async () => {
    const { find } = await catalogOf(
      { tools: [{ openapi: 'my api/main.yaml' }] },
      {
        'my api/main.yaml': `\ufeffopenapi: 3.0.0\nservers: [{url: "http://127.0.0.1:1"}]\nx-day: &day {in: query, schema: {default: 2031-03-05}}\npaths:\n  /a: {$ref: "./paths/a.yaml"}\n  /b: {$ref: "./lost.yaml"}\n  /c: {get: {operationId: c, parameters: [{<<: *day, name: day}]}}`,
        'my api/paths/a.yaml':
          'get: {operationId: a, parameters: [{name: n, in: query, schema: {$ref: "../types.json#/N"}}]}',
        'my api/types.json': { N: integer },
      },
    );
    expect(find('a').parameters.properties).toEqual({ n: integer });
    expect(find('c').parameters.properties).toEqual({ day: { default: '2031-03-05' } });
  });

  it('fetches a document, and finds a relative server from where it was', async () => {
    const other = await apiOf();
    const parameters = [
      { $ref: 'shared.json#/q' },
      { name: 'far', in: 'query', schema: { $ref: `${other.url}/far.json` } },
    ];
    const files = {
      '/docs/api.json': one({ parameters }, '/things', 'get', { servers: [{ url: '/v2' }] }),
      '/docs/shared.json': { q: { name: 'q', in: 'query' } },
    };
    const api = await apiOf((response, { url }) => respond(response, 200, files[url]));
    await (await catalogOf({ tools: [{ openapi: `${api.url}/docs/api.json` }] })).run('tool', { q: 1 });
    expect([api.requests.at(-1).url, other.requests]).toEqual(['/v2/things?q=1', []]);
  });

  it('takes the nearest server and fills in its variables', async () => {
    const api = await apiOf();
    const servers = [
      { url: `${api.url}/{area}/{version}/`, variables: { area: { default: 'eu' }, version: { default: 'v1' } } },
    ];
    const document = one({ servers }, '/things', 'get', { servers: [{ url: 'http://127.0.0.1:1' }] });
    const tools = [{ openapi: 'api.json', serverVariables: { version: 'v2' } }];
    await (await catalogOf({ tools }, { 'api.json': document })).run('tool');
    expect(api.requests[0].url).toBe('/eu/v2/things');
  });

  it.each([
    ['a: [1,\nb: }', /api.json is not valid JSON or YAML.*\(2:/],
    [{ hello: 1 }, /api.json is not an OpenAPI 3 or Swagger 2 document/],
    [documentOf({}), /no operation/],
    [one({}), /Set baseUrl/],
  ])('says what is wrong with %j', async (document, message) => {
    await expect(catalogOf({ tools: [{ openapi: 'api.json' }] }, { 'api.json': document })).rejects.toThrow(message);
  });

  const aliases = (count, write) =>
    `a0: &a0 [x]\n${Array.from({ length: count }, (_, n) => `a${n + 1}: &a${n + 1} ${write(`*a${n}`)}`).join('\n')}`;
  it.each([
    ['a long file', () => ' '.repeat(51 << 20), /api.yaml is over 50 MiB, the limit/],
    ['an alias bomb', () => aliases(30, (alias) => `[${Array(9).fill(alias)}]`), /over 50 MiB with its aliases/],
    ['a tower of aliases', () => aliases(5000, (alias) => `[${alias}]`), /nests more than 200 levels/],
    ['an alias inside itself', () => 'a: &a [*a]', /nests more than 200 levels/],
    ['deep JSON', () => '['.repeat(100_000) + ']'.repeat(100_000), /nests more than 200 levels/],
    ['deep YAML', () => `a: ${'['.repeat(100_000)}`, /maxDepth \(200\)/],
  ])('refuses %s', async (_, text, message) => {
    for (const kind of ['openapi', 'endpoints']) {
      await expect(catalogOf({ tools: [{ [kind]: 'api.yaml' }] }, { 'api.yaml': text() })).rejects.toThrow(message);
    }
  });

  it.each(['', '# YAML\n'])('keeps the digits of an enum and a default in a document that begins %j', async (start) => {
    const schemas = { a: { enum: ['LONG'] }, b: { default: 'LONG' }, c: { maximum: 'LONG' } };
    const properties = Object.fromEntries(
      Object.entries(schemas).map(([name, more]) => [name, { ...integer, ...more }]),
    );
    const text = JSON.stringify(one({ requestBody: jsonBody({ properties, required: ['b'] }) }));
    const { tools, run, requests } = await served({ document: start + text.replaceAll('"LONG"', '9007199254740993') });
    const { valid, invalid } = acceptArguments(tools[0], { a: '9007199254740993', c: '9907199254740993' });
    await run('tool', valid);
    expect([invalid, requests[0].body]).toEqual([['c'], '{"b":9007199254740993,"a":9007199254740993}']);
  });

  it.each([
    ['#/components/schemas', { propertyName: 'kind', mapping: { hound: 'Dog', lost: '#/nowhere' } }, 'hound'],
    ['#/definitions', 'kind', 'Dog'],
  ])('knows the subtypes in %s of a schema that only has a discriminator', async (home, discriminator, kind) => {
    const extending = (more) => ({ allOf: [{ $ref: `${home}/Pet` }, more] });
    const schemas = {
      Pet: { properties: { kind: string }, required: ['kind'], discriminator },
      Cat: extending({ properties: { lives: integer }, required: ['lives'] }),
      Dog: extending({ properties: { breed: string, age: integer }, required: ['age'] }),
    };
    const taking = (name) => ({ post: { requestBody: jsonBody({ $ref: `${home}/${name}` }) } });
    const rest = home === '#/definitions' ? { definitions: schemas } : { components: { schemas } };
    const [pet, cat] = (await served({ document: documentOf({ '/p': taking('Pet'), '/c': taking('Cat') }, rest) }))
      .tools;
    expect(acceptArguments(pet, { kind, breed: 'pug' }).valid).toEqual({ kind, breed: 'pug' });
    expect([{}, { kind }, { kind: 'Fish' }].map((args) => missingArguments(pet, args))).toEqual([
      ['kind'],
      ['age'],
      [],
    ]);
    expect(Object.keys(cat.parameters.properties)).toEqual(['kind', 'lives']);
  });

  it('merges allOf, leaves out readOnly fields, and follows a discriminator', async () => {
    const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
    const schemas = {
      Pet: {
        properties: { id: { ...integer, readOnly: true }, kind: string },
        required: ['id', 'kind'],
        oneOf: [ref('Cat'), ref('Dog')],
        discriminator: { propertyName: 'kind', mapping: { hound: ref('Dog').$ref } },
      },
      Cat: { allOf: [ref('Pet'), { properties: { lives: integer } }] },
      Dog: { allOf: [ref('Pet'), { properties: { breed: string }, required: ['breed'] }] },
    };
    const [tool] = (
      await served({
        document: one({ requestBody: jsonBody(ref('Pet')) }, '/pets', 'post', { components: { schemas } }),
      })
    ).tools;
    expect(Object.keys(tool.parameters.properties)).toEqual(['kind', 'lives', 'breed']);
    expect([{}, { kind: 'Cat' }, { kind: 'hound' }].map((args) => missingArguments(tool, args))).toEqual([
      ['kind'],
      [],
      ['breed'],
    ]);
  });
});

describe('parameters', () => {
  const list = ['a b', 'c,d'];
  const map = { x: 1, y: 'é' };
  it.each([
    ['query', undefined, undefined, list, '/t?p=a%20b&p=c%2Cd'],
    ['query', 'form', false, list, '/t?p=a%20b,c%2Cd'],
    ['query', 'form', true, map, '/t?x=1&y=%C3%A9'],
    ['query', 'form', false, map, '/t?p=x,1,y,%C3%A9'],
    ['query', 'pipeDelimited', false, ['a', 'b|'], '/t?p=a|b%7C'],
    ['query', 'spaceDelimited', false, ['a', 'b'], '/t?p=a%20b'],
    ['query', 'deepObject', true, { a: { b: 1 } }, '/t?p%5Ba%5D%5Bb%5D=1'],
    ['path', undefined, undefined, list, '/t/a%20b,c%2Cd'],
    ['path', 'simple', true, map, '/t/x=1,y=%C3%A9'],
    ['path', 'label', true, ['a', 'b'], '/t/.a.b'],
    ['path', 'matrix', true, ['a', 'b'], '/t/;p=a;p=b'],
    ['path', 'matrix', false, map, '/t/;p=x,1,y,%C3%A9'],
  ])('in the %s, style %s, explode %s', async (place, style, explode, p, url) => {
    const document = one(
      { parameters: [{ name: 'p', in: place, style, explode }] },
      place === 'path' ? '/t/{p}' : '/t',
    );
    expect((await requestFor(document, { p })).url).toBe(url);
  });

  const everywhere = one(
    {
      parameters: ['path', 'query', 'header', 'cookie'].map((place) => ({ name: 'id', in: place, schema: string })),
      requestBody: jsonBody({ properties: { id: string } }),
    },
    '/things/{id}/parts',
  );

  it('keeps any text inside its place', async () => {
    const { run, tools, requests } = await served({ document: everywhere });
    const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.string({ unit: fc.constantFrom(..."./?#&=%2e;\\ +$'") }));
    await fc.assert(
      fc.asyncProperty(text, async (id) => {
        const args = { id_path: id, id_query: id, id_cookie: id, id_body: id };
        fc.pre(acceptArguments(tools[0], args).invalid.length === 0);
        await run('tool', args);
        const { url, headers, body } = requests.at(-1);
        const [, segment, query] = /^\/things\/([^/?]+)\/parts\?id=([^&#]*)$/.exec(url);
        const cookie = /^id=([^; ]*)$/.exec(headers.cookie)[1];
        expect([...[segment, query, cookie].map(decodeURIComponent), JSON.parse(body).id]).toEqual([id, id, id, id]);
      }),
      { seed: 4, numRuns: 60 },
    );
  });

  it.each([{ id_path: '' }, { id_path: '.' }, { id_path: '..' }, { id_header: 'a\r\nX-Other: b' }])(
    'refuses %j',
    async (bad) => {
      const { run, tools, requests } = await served({ document: everywhere });
      expect(acceptArguments(tools[0], bad).invalid).toEqual(Object.keys(bad));
      expect((await run('tool', { id_path: 'a', ...bad })).fault).toMatchObject({
        kind: 'invalid',
        mayHaveActed: false,
      });
      expect(requests).toEqual([]);
    },
  );

  it('lets an exploded object add no parameter that it does not list', async () => {
    const schema = { properties: { size: integer } };
    const parameters = [
      { name: 'flat', in: 'query', schema },
      { name: 'deep', in: 'query', style: 'deepObject', schema },
    ];
    const { tools, run, requests } = await served({ document: one({ parameters }) });
    await run('tool', acceptArguments(tools[0], { flat: { size: 1, admin: true }, deep: { more: 2 } }).valid);
    expect(requests[0].url).toBe('/things?size=1&deep%5Bmore%5D=2');
  });

  it('does not ask for what HTTP or a credential supplies', async () => {
    const parameters = [
      ...['Host', 'Authorization', 'Idempotency-Key', 'x-tenant', 'X-Trace'].map((name) => ({ name, in: 'header' })),
      { name: 'key', in: 'query' },
    ];
    const source = { headers: { 'X-Tenant': 'a' }, auth: { apiKey: { name: 'key', in: 'query', value: 'k-123456' } } };
    const { tools } = await served({ document: one({ parameters }), source });
    expect(Object.keys(tools[0].parameters.properties)).toEqual(['X-Trace']);
  });

  it('sends long integers as numbers, and the default of a required value only', async () => {
    const parameters = [
      { name: 'limit', in: 'query', required: true, schema: { ...integer, default: '10' } },
      { name: 'page', in: 'query', schema: { ...integer, default: 1 } },
    ];
    const requestBody = jsonBody({ properties: { ids: { items: integer }, text: string } });
    const { url, body } = await requestFor(one({ parameters, requestBody }), {
      ids: ['9007199254740993'],
      text: '9007199254740993',
    });
    expect([url, body]).toEqual(['/things?limit=10', '{"ids":[9007199254740993],"text":"9007199254740993"}']);
  });
});

describe('bodies', () => {
  const schema = {
    properties: {
      note: string,
      tags: { items: string },
      meta: { type: 'object' },
      file: { ...string, format: 'binary' },
    },
  };
  const bodyOf = (type, more = {}) => one({ requestBody: { content: { [type]: { schema, ...more } } } });

  it('writes a form', async () => {
    const args = { note: 'a&b=c', tags: ['x', 'y'], meta: { k: 1 } };
    const type = 'application/x-www-form-urlencoded';
    expect((await requestFor(bodyOf(type), args)).body).toBe('note=a%26b%3Dc&tags=x&tags=y&meta=%7B%22k%22%3A1%7D');
    expect((await requestFor(bodyOf(type, { encoding: { meta: { style: 'deepObject' } } }), args)).body).toMatch(
      /meta%5Bk%5D=1$/,
    );
  });

  it.each(['Application/JSON', 'application/*'])('writes %s as JSON', async (type) => {
    expect((await requestFor(bodyOf(type), { note: 'a' })).body).toBe('{"note":"a"}');
  });

  it('writes multipart', async () => {
    const { headers, body } = await requestFor(bodyOf('multipart/form-data'), {
      note: 'é',
      tags: ['x', 'y'],
      meta: { k: 1 },
    });
    expect(body).toContain('name="meta"\r\nContent-Type: application/json\r\n\r\n{"k":1}');
    const form = await new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData();
    expect([form.get('note'), form.getAll('tags')]).toEqual(['é', ['x', 'y']]);
  });

  it('takes a list, or a type that it cannot write, as one parameter', async () => {
    expect((await requestFor(one({ requestBody: jsonBody({ items: integer }) }), { body: [1, 2] })).body).toBe('[1,2]');
    expect(await requestFor(bodyOf('application/xml'), { body: '<a/>' })).toMatchObject({
      body: '<a/>',
      headers: { 'content-type': 'application/xml' },
    });
  });

  it.each([{ type: 'object' }, {}, { $ref: '#/nowhere' }])(
    'asks nothing about a required body of %j',
    async (schema) => {
      const { tools, run, requests } = await served({
        document: one({ requestBody: jsonBody(schema, { required: true }) }),
      });
      expect(missingArguments(tools[0], {})).toEqual([]);
      for (const args of [{}, { body: { a: 1 } }, { a: 1 }]) await run('tool', acceptArguments(tools[0], args).valid);
      expect(requests.map(({ body }) => body)).toEqual(['{}', '{"a":1}', '{"a":1}']);
    },
  );

  it('prefers plain JSON, and takes no readOnly field even into an open body', async () => {
    const schema = { properties: { id: { readOnly: true }, name: string }, additionalProperties: true };
    const content = { 'application/json-patch+json': { schema: { type: 'array' } }, 'application/json': { schema } };
    const [tool] = (await served({ document: one({ requestBody: { content } }) })).tools;
    expect(acceptArguments(tool, { id: 1, name: 'a', more: 2 }).valid).toEqual({ name: 'a', more: 2 });
  });

  it('asks for the fields of an optional body only once it is begun', async () => {
    const requestBody = jsonBody({ properties: { a: string, b: string }, required: ['a', 'b'] }, { required: false });
    const { tools, run, requests } = await served({ document: one({ requestBody }) });
    expect([missingArguments(tools[0], {}), missingArguments(tools[0], { a: '' })]).toEqual([[], ['b']]);
    await run('tool');
    expect(requests[0].body).toBe('');
  });

  it('speaks Swagger 2', async () => {
    const api = await apiOf();
    const ids = { name: 'ids', in: 'query', type: 'array', items: integer };
    const paths = {
      '/a': {
        post: { operationId: 'a', parameters: [ids, { name: 'it', in: 'body', schema: { $ref: '#/definitions/It' } }] },
      },
      '/b': {
        parameters: [{ ...ids, collectionFormat: 'multi' }],
        post: { operationId: 'b', parameters: [{ name: 'n', in: 'formData', required: true, ...integer }] },
      },
    };
    const document = {
      swagger: '2.0',
      host: new URL(api.url).host,
      basePath: '/v1',
      schemes: ['http'],
      paths,
      definitions: { It: { properties: { n: integer } } },
    };
    const { run, find } = await catalogOf({ tools: [{ openapi: 'api.json' }] }, { 'api.json': document });
    for (const name of ['a', 'b']) await run(name, { ids: [1, 2], n: 3 });
    expect(api.requests.map(({ url, body }) => `${url} ${body}`)).toEqual([
      '/v1/a?ids=1,2 {"n":3}',
      '/v1/b?ids=1&ids=2 n=3',
    ]);
    expect(missingArguments(find('b'), {})).toEqual(['n']);
  });
});
