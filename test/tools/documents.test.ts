// Endpoint files and OpenAPI documents as people write them.
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { plainText } from '../../activities/language/markup.js';
import { acceptArguments, missingArguments, schemaAt } from '../../activities/language/schema/arguments.js';
import { parseDocument } from '../../activities/tools/sources/parse-document.js';
import { log } from '../../support/log.js';
import { catalogOf, documentOf, jsonBody, served } from './setup.js';

const SEED = { seed: 20270104, numRuns: 200 };
const yaml = (operation, version = '3.0.3') =>
  `openapi: ${version}\npaths:\n  /a:\n    post: {operationId: tool, ${operation}}\n`;
const toolIn = async (document) => (await served({ document })).find('tool');

describe('an endpoint file', () => {
  const endpoint = { name: 'tool', description: '', url: 'http://127.0.0.1:1/cancel' };
  const load = async (file) => (await catalogOf({ tools: [{ endpoints: 'e.json' }] }, { 'e.json': file })).tools[0];

  it('is read in any case and with any flags, and keeps keys of its own', async () => {
    const more = { Method: 'POST', Params: [{ Name: 'id', REQUIRED: 'yes' }], serviceId: '7', type: 'custom_endpoint' };
    expect(await load([{ ...endpoint, ...more }])).toMatchObject({ effect: 'write', parameters: { required: ['id'] } });
  });

  it.each([
    [{ mehtod: 'POST' }, /endpoint tool: unknown key "mehtod". Did you mean "method"\?/],
    [{ http_method: 'POST' }, /"http_method". Did you mean "method"/],
    [{ type: 'delete' }, /"type". Did you mean "method"/],
    [{ method: 'GET', Method: 'POST' }, /"Method"/],
    [{ parameters: [] }, /Did you mean "params"/],
    [{ cachable: false }, /Did you mean "cacheable"/],
    [{ params: [{ name: 'a', requred: true }] }, /params.0: unknown key "requred"/],
  ])('is refused for %j', (more, message) => expect(load([{ ...endpoint, ...more }])).rejects.toThrow(message));

  it.each([
    ['"method": "POST",\n"method": "GET"', /e.json, line 3: the key "method" stands twice/],
    ['// a write\n"method": "POST"', /e.json, line 2: JSON has no comments/],
  ])('is refused for the text %j', (text, message) =>
    expect(load(`[{${JSON.stringify(endpoint).slice(1, -1)},\n${text}}]`)).rejects.toThrow(message),
  );
});

describe('an OpenAPI document', () => {
  const body = (schema) => `requestBody: {content: {application/json: {schema: ${schema}}}}`;

  it.each([
    'parameters: [{name: zip, in: query, required: yes}]',
    'Parameters: [{Name: zip, In: Query, Required: "true"}]',
    'parameters: [{name: zip, in: query, required: True}, {name: no, in: query, required: off}]',
    body('{properties: {zip: {required: true}}}'),
    body('{properties: {zip: {}}, required: zip}'),
    body('{Properties: {zip: {}, id: {readonly: yes}}, Required: [zip, id]}').replace('requestBody', 'request_body'),
  ])('requires zip by %s', async (operation) => {
    expect(missingArguments(await toolIn(yaml(operation)), {})).toEqual(['zip']);
  });

  it.each([
    ['type: string, default: 01234', '"01234"'],
    ['default: 01234', '"01234"'],
    ['type: string, default: 1.10, enum: [1.10, 1.1]', '"1.10"'],
    ['type: string, default: +3725550100', '"+3725550100"'],
    ['type: string, default: 12e3', '"12e3"'],
    ['type: string, default: True', '"True"'],
    ['type: integer, default: 07, enum: [07, 08], minimum: 1.0', '7'],
    ['type: Boolean, default: no', 'false'],
  ])('sends the default of {%s} as %s', async (schema, sent) => {
    const { run, requests } = await served({ document: yaml(body(`{required: [a], properties: {a: {${schema}}}}`)) });
    await run('tool');
    expect(requests[0].body).toBe(`{"a":${sent}}`);
  });

  it('heeds a bound in quotes', async () => {
    const tool = await toolIn(yaml(body('{properties: {price: {type: number, maximum: "10.5"}}}')));
    expect([10.5, 11].map((price) => acceptArguments(tool, { price }).invalid)).toEqual([[], ['price']]);
  });

  it('keeps any unquoted number of a string schema as it is written', () =>
    fc.assert(
      fc.asyncProperty(fc.stringMatching(/^[-+]?\d{1,20}(\.\d{0,5})?(e\d{1,3})?$/), async (text) => {
        const {
          enum: [member],
        } = (await parseDocument('a', `type: string\nenum: [${text}]`)) as { enum: unknown[] };
        expect(String(member)).toBe(text);
      }),
      SEED,
    ));

  it.each([
    [yaml('paramters: []'), /POST \/a: unknown key "paramters". Did you mean "parameters"\?/],
    [yaml('parameters: [{name: a, in: query, requried: true}]'), /parameter a: unknown key "requried"/],
    [yaml('parameters: [{name: a, in: query, required: maybe}]'), /"required" must be true or false/],
    [yaml('parameters: [{name: a, in: body}]'), /"in" must be one of path, query/],
    [yaml('parameters: [{in: query}]'), /parameter 1: it has no "name"/],
    [yaml('parameters: {name: a, in: query}'), /must be a list/],
    [yaml('parameters: [{$ref: "#/gone"}]'), /POST \/a, parameter #\/gone: the \$ref "#\/gone" leads nowhere/],
    [`${yaml('')}    parameters: [{$ref: "#/x-p"}]\nx-p: {$ref: "#/gone"}`, /"#\/gone" leads nowhere/],
    [`${yaml('')}    delete: {$ref: "#/gone"}`, /DELETE \/a: the \$ref "#\/gone" leads nowhere/],
    [yaml('requestBody: {$ref: "#/gone"}'), /requestBody: .* leads nowhere/],
    [yaml('requestBody: {content: {application/json: {$ref: "#/gone"}}}', '3.2.0'), /leads nowhere/],
    [yaml('requestBody: {schema: {}}'), /belongs under "content"/],
    [yaml(body('{properties: {a: {propertes: {}}}}')), /requestBody, property a: unknown key "propertes"/],
    [`${yaml('')}  /a:\n    get: {}`, /line 5: the key "\/a" stands twice/],
    [`${yaml('')}    POST: {}\n    post: {}`, /line 6: the key "post" stands twice/],
    ['{"openapi": "3.0.0", "paths": {"/a": {"get": {}},\n"/a": {"put": {}}}}', /line 2: the key "\/a" stands twice/],
    [`\`\`\`yaml\n${yaml('')}\`\`\``, /Remove the Markdown fence/],
    [yaml('').replace(': ', ':\u00a0'), /Line 1 has a no-break space/],
    [yaml('', '3.3.0'), /has version 3.3.0. Errand reads/],
    [yaml('requestBody: {content: {multipart/mixed: {itemEncoding: {}}}}', '3.2.0'), /unnamed parts/],
    [
      `$self: https://api.example/v1\n${yaml('parameters: [{$ref: "https://api.example/v1#/x-p"}]', '3.2.0')}`,
      /leads nowhere/,
    ],
  ])('is refused for %j', (document, message) => expect(served({ document })).rejects.toThrow(message));

  it('is used without a flawed operation that is excluded or denied, and with a warning of a lesser slip', async () => {
    const warn = vi.spyOn(log, 'warn');
    onTestFinished(() => warn.mockRestore());
    const document = `${yaml('paramters: []')}    get: {operationId: fine, sumary: A}\n  /b: {psot: {}}`;
    expect((await served({ document, source: { exclude: ['tool'] } })).names).toEqual(['fine']);
    expect(warn.mock.calls.map(([, text]) => text).join()).toMatch(
      /\/b: unknown key "psot".*GET \/a: unknown key "sumary"/,
    );
    expect((await served({ document, overrides: { tool: { deny: true } } })).names).toEqual(['fine']);
  });
});

describe('OpenAPI 3.2', () => {
  const filter = { properties: { before: { type: 'string' }, tags: { type: 'array' } } };
  const components = { mediaTypes: { Filter: { schema: filter, encoding: { tags: { explode: false } } } } };
  const of = (item) => served({ document: documentOf({ '/a': item }, { openapi: '3.2.0', components }) });
  const deleting = (parameter) =>
    of({ delete: { operationId: 'tool', parameters: [{ name: 'q', required: true, ...parameter }] } });

  it.each([
    ['application/x-www-form-urlencoded', '/a?before=a%26b&tags=x,y'],
    ['application/json', `/a?${encodeURIComponent('{"before":"a&b","tags":["x","y"]}')}`],
  ])('sends a whole query as %s, and no request without it', async (type, url) => {
    const { tools, run, requests } = await deleting({
      in: 'querystring',
      content: { [type]: { $ref: '#/components/mediaTypes/Filter' } },
    });
    expect(missingArguments(tools[0], {})).toEqual(['q']);
    await run('tool', {});
    if (type !== 'application/json') await run('tool', { q: {} });
    await run('tool', { q: { before: 'a&b', tags: ['x', 'y'] } });
    expect(requests).toMatchObject([{ method: 'DELETE', url }]);
  });

  it('has QUERY, which is a read, and any other method', async () => {
    const query = { operationId: 'find', requestBody: jsonBody(filter) };
    const { tools, run, requests } = await of({ query, additionalOperations: { COPY: { operationId: 'copy' } } });
    expect(tools.map(({ effect }) => effect)).toEqual(['read', 'write']);
    await run('copy');
    expect([requests[0].method, Object.keys(tools[0].parameters.properties)]).toEqual(['COPY', ['before', 'tags']]);
  });

  it('sends a cookie unescaped, or not at all', async () => {
    const { run, requests } = await deleting({ in: 'cookie', style: 'cookie', schema: { type: 'array' } });
    await run('tool', { q: ['a; admin=1'] });
    await run('tool', { q: ['a%20b', 'c=='] });
    expect(requests.map(({ headers }) => headers.cookie)).toEqual(['q=a%20b; q=c==']);
  });
});

describe('markup in a description', () => {
  it.each([
    [
      '<p>Refunds a <a href="/docs">charge</a>.</p>\n\n<p>Fees &amp; tax stay.</p>',
      'Refunds a charge.\nFees & tax stay.',
    ],
    [
      '## Note\nSee **[the guide](https://x.example/a_b)** for `<b>` and _more_.',
      'Note\nSee the guide for <b> and more.',
    ],
    ['<x-badge class="beta"></x-badge>Lists<br/>users<!-- todo -->', 'Lists\nusers'],
    ['One of:\n\n2. **Ironing**\n5. Cleaning\n* Other', 'One of:\n2. Ironing\n5. Cleaning\n- Other'],
    ['| a | b |\n| - | - |\n| 1 | 2 |', 'a | b\n1 | 2'],
    ['Bearer <token>, user_id < 5 && a * b, x?a=1&copy=2', 'Bearer <token>, user_id < 5 && a * b, x?a=1&copy=2'],
  ])('%j reads %j', (source, text) => expect(plainText(source)).toBe(text));

  it('loses no word', () => {
    const marks = fc.constantFrom(
      '<p>~</p>',
      '**~**',
      '`~`',
      '[~](/a)',
      '<b>~</b>',
      '_~_',
      '~<br>',
      '\n# ~\n',
      '\n\n> ~\n\n',
      '~',
    );
    const pieces = fc.array(fc.tuple(marks, fc.stringMatching(/^[a-z]{1,8}$/)));
    const property = fc.property(pieces, (each) => {
      const source = each.map(([mark, word]) => mark.replace('~', word)).join(' ');
      expect(plainText(source).match(/\S+/g) ?? []).toEqual(each.map(([, word]) => word));
    });
    fc.assert(property, SEED);
  });

  it('reaches neither the model nor the user, and is left alone in text that the team wrote', async () => {
    const parameters = [
      {
        name: 'id',
        in: 'query',
        description: 'The [order](/docs).',
        schema: { oneOf: [{ type: 'string' }, { type: 'integer' }] },
      },
    ];
    const tool = await toolIn(
      documentOf({ '/a': { post: { operationId: 'tool', description: '<p>Cancels it.</p>', parameters } } }),
    );
    expect([tool.description, tool.parameters.properties.id.description, schemaAt(tool, 'id').description]).toEqual([
      'Cancels it.',
      'The order.',
      'The order.',
    ]);
    const client = { name: 'own', description: '*a*', parameters: { properties: { a: { description: '*a*' } } } };
    const [own] = (await catalogOf({ tools: [{ client }] })).tools;
    expect([own.description, own.parameters.properties.a.description]).toEqual(['*a*', '*a*']);
  });
});
