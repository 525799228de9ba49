// From what a model writes to what the API receives.
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { mergeParams } from '../../activities/calls/resolve/merge-params.js';
import { missingArguments, parseArguments } from '../../activities/language/schema/arguments.js';
import { defineTool } from '../../protocol/define-tool.js';
import { callContext, catalogOf, documentOf, served, toolWith } from './setup.js';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
const string = { type: 'string' };
const nullable = { type: 'string', nullable: true };
const binary = { type: 'string', format: 'binary' };
const object = (properties, required = []) => ({ type: 'object', properties, required });
const body = (schema, ...types) => ({
  requestBody: {
    content: Object.fromEntries((types.length > 0 ? types : ['application/json']).map((type) => [type, { schema }])),
  },
});

const scan = { name: 'scan.png', mediaType: 'image/png', bytes: Buffer.from('\0PNG&') };
const attachment = async (name) => (name === scan.name ? scan : undefined);
const merge = (tool, given, base = {}) =>
  mergeParams({ tool, base, given, timeZone: 'UTC', attachments: async () => [scan.name] });

/** Takes a model's arguments, as text or as a value, through to the request. */
async function propose(operation, given, { base = {}, ...config } = {}) {
  const document = documentOf({ '/things': { post: { operationId: 'tool', ...operation } } });
  const { find, run, requests } = await served({ document, ...config });
  const tool = find('tool');
  const merged = await merge(tool, typeof given === 'string' ? parseArguments(given, tool) : given, base);
  const missing = missingArguments(tool, merged.args);
  if (missing.length + merged.invalid.length === 0) await run('tool', merged.args, { attachment });
  return { ...merged, tool, missing, request: requests[0] };
}

describe('null', () => {
  it.each([
    nullable,
    { type: ['string', 'null'] },
    { anyOf: [string, { type: 'null' }] },
    { type: 'string', 'x-nullable': true },
    { enum: ['a', null] },
  ])('is offered and sent, even where it is required, for %j', async (due) => {
    const { request, tool, progress } = await propose(body(object({ due }, ['due'])), { due: null });
    expect([request.body, tool.parameters.properties.due.nullable, progress]).toEqual(['{"due":null}', true, true]);
  });

  it('only clears elsewhere', async () => {
    const filter = { name: 'filter', in: 'query', style: 'deepObject', schema: object({ a: nullable }) };
    const parameters = [{ name: 'q', in: 'query', schema: nullable }, filter];
    const schema = object({ note: string, inner: object({ kept: nullable, gone: string }) });
    const given = { q: null, filter: { a: null }, note: null, inner: { kept: null, gone: null, unlisted: null } };
    const { args, request, tool } = await propose({ parameters, ...body(schema) }, given, {
      base: { q: 'x', note: 'y' },
    });
    expect(args).toEqual({ filter: {}, inner: { kept: null } });
    expect(request).toMatchObject({ url: '/things', body: '{"inner":{"kept":null}}' });
    expect(JSON.stringify(tool.parameters).match(/nullable/g)).toHaveLength(1);
  });

  it('is sent inside a free-form body, but not in its place', async () => {
    expect((await propose(body({}), { body: { a: null } })).request.body).toBe('{"a":null}');
    expect((await propose(body({}), { body: null })).args).toEqual({});
  });

  it('is an empty value in a form', async () => {
    expect((await propose(body(object({ due: nullable }), FORM), { due: null })).request.body).toBe('due=');
  });

  it('cannot remove the object around a bound value', async () => {
    const schema = object({ owner: { ...object({ id: string, name: string }), nullable: true } });
    const overrides = { tool: { bind: { 'owner.id': 'context.id' } } };
    expect((await propose(body(schema), { owner: null }, { overrides })).args).toEqual({});
  });

  it('reaches a tool that has no HTTP', async () => {
    const tool = await toolWith(object({ a: nullable, b: string }));
    expect((await merge(tool, { a: null, b: null })).args).toEqual({ a: null });
  });
});

describe('a binary parameter', () => {
  const filesOf = ({ body, headers }) =>
    new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData();

  it.each([
    body(object({ file: binary }), MULTIPART),
    body(object({ file: { contentMediaType: 'application/octet-stream' } }), MULTIPART),
    body(object({ file: { type: 'array', items: { ...binary, minLength: 100 } } }), MULTIPART),
    body(object({ file: { anyOf: [{ type: 'string', format: 'uri' }, binary] } }), MULTIPART),
    body(object({ file: binary }), 'application/json', MULTIPART),
  ])('is a part with the name, type and bytes of the attachment in %j', async (operation) => {
    const { request, tool } = await propose(operation, { file: 'scan.png' });
    const file = (await filesOf(request)).get('file') as File;
    expect([file.name, file.type, await file.text()]).toEqual(['scan.png', 'image/png', '\0PNG&']);
    expect(JSON.stringify(tool.parameters)).toContain('name of a file');
  });

  it.each([
    [body(binary, 'application/octet-stream'), 'application/octet-stream', '\0PNG&'],
    [body(undefined, 'image/*'), 'image/png', '\0PNG&'],
    [body(object({ body: binary })), 'application/json', '{"body":"AFBORyY="}'],
    [body(object({ body: binary }), FORM), FORM, 'body=%00%50%4e%47%26'],
  ])('is sent in %j as %s', async (operation, type, body) => {
    const { request } = await propose(operation, { body: 'scan.png' });
    expect(request).toMatchObject({ body, headers: { 'content-type': type } });
  });

  it('takes nothing but the name of an attachment', async () => {
    const operation = body(object({ file: binary, more: { type: 'array', items: binary } }), MULTIPART);
    const given = { file: 'Paid 49.90', more: ['scan.png', 'other.png'] };
    const { args, invalid, tool } = await propose(operation, given, { base: { file: 'scan.png' } });
    expect([args, invalid]).toEqual([{ file: 'scan.png' }, ['file', 'more']]);
    const { fault } = await tool.run({ file: 'gone.png' }, callContext({ attachment }));
    expect(fault).toMatchObject({ kind: 'invalid', mayHaveActed: false });
  });

  it('keeps a read from being reused, since another file may take its name', async () => {
    const overrides = { tool: { readOnly: true, cacheTtl: '1h' } };
    const { tool } = await propose(body(object({ file: binary }), MULTIPART), {}, { overrides });
    const reuseOf = async (args) => (await tool.run(args, callContext({ attachment }))).reuseFor;
    expect([await reuseOf({ file: 'scan.png' }), await reuseOf({})]).toEqual([0, 3_600_000]);
  });

  it('is a File for a tool in code', async () => {
    const tool = defineTool({
      name: 'tool',
      description: '',
      parameters: z.object({ file: z.file() }),
      run: ({ file }) => file.text(),
    });
    expect((await (await catalogOf({ tools: [tool] })).run('tool', { file: 'scan.png' }, { attachment })).body).toBe(
      '\0PNG&',
    );
  });
});

describe('JSON Patch', () => {
  const types = ['application/json-patch+json', 'application/merge-patch+json'];

  it('is not the type of an object', async () => {
    const { request } = await propose(body({ type: 'object' }, ...types), { body: { replicas: 3 } });
    expect(request.headers['content-type']).toBe(types[1]);
  });

  it('is a list of operations, whatever the document says', async () => {
    const operation = body({ type: 'object' }, types[0]);
    const patch = [{ op: 'replace', path: '/due', value: null }];
    expect((await propose(operation, { body: patch })).request.body).toBe(JSON.stringify(patch));
    expect((await propose(operation, { body: { replicas: 3 } })).invalid).toEqual(['body']);
  });
});

it.each([
  ['number', '"1405894322.002700"', '1405894322.002700'],
  ['number', '1405894322.002700', '1405894322.002700'],
  ['string', '1405894322.002700', '"1405894322.002700"'],
  ['string', '1.10', '"1.10"'],
  ['number', '12.50', '12.5'],
])('a %s given as %s is sent as %s', async (type, given, sent) => {
  expect((await propose(body(object({ ts: { type } })), `{"ts":${given}}`)).request.body).toBe(`{"ts":${sent}}`);
});

it('asks for a required value whose default is empty', async () => {
  const properties = {
    a: { ...string, default: '' },
    b: { type: 'array', default: [] },
    c: { type: 'integer', default: 0 },
  };
  expect((await propose(body(object(properties, ['a', 'b', 'c'])), {})).missing).toEqual(['a', 'b']);
});

it('labels text as the UTF-8 that it is', async () => {
  const { request } = await propose(body(string, 'text/plain; charset=ISO-8859-1'), { body: 'Jüri' });
  expect(request).toMatchObject({ body: 'Jüri', headers: { 'content-type': 'text/plain; charset=utf-8' } });
});

it('never sends what `ask` collects', async () => {
  const overrides = { tool: { ask: { reason: string } } };
  expect((await propose(body({}), { body: { a: 1 }, reason: 'late' }, { overrides })).request.body).toBe('{"a":1}');
});

describe("a model's slip", () => {
  const line = object({ part: string, count: { type: 'integer' } });
  const size = { type: 'integer' };
  const schema = object({
    size,
    day: { ...string, format: 'date' },
    note: string,
    gone: { ...size, nullable: true },
    lines: { type: 'array', items: line },
  });

  it.each([
    [{ size: '', day: ' ', note: '' }, { note: '' }],
    [{ lines: { part: 'bell', count: '' } }, { lines: [{ part: 'bell' }] }],
  ])('%j is mended', async (given, args) => {
    expect(await propose(body(schema), given)).toMatchObject({
      args,
      invalid: [],
      request: { body: JSON.stringify(args) },
    });
  });

  it.each([
    [{ size: '' }, { size: 5 }],
    [{ gone: '' }, {}],
    [{ lines: { items: [{ part: 'bell' }] } }, {}],
  ])('%j over %j could mean two things, and is invalid', async (given, base) => {
    expect(await propose(body(schema), given, { base })).toMatchObject({ args: base, invalid: Object.keys(given) });
  });
});
