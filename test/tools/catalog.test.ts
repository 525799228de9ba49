import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { acceptArguments, missingArguments } from '../../activities/language/schema/arguments.js';
import { builtinTool } from '../../activities/tools/builtin.js';
import { defineTool, ToolFailure } from '../../protocol/define-tool.js';
import { catalogOf, documentOf, jsonBody, served } from './setup.js';

const client = (name, more = {}) => ({ client: { name, description: name, ...more } });
const customer = { name: 'customerId', in: 'path', schema: { type: 'integer' } };
const document = documentOf({
  '/customers/{customerId}': {
    parameters: [customer],
    get: { operationId: 'getCustomer', tags: ['people'] },
    delete: { operationId: 'deleteCustomer', tags: ['people'] },
  },
  '/stores': { get: { operationId: 'listStores' } },
});

describe('settings', () => {
  it('lets an override beat its source, and the source the defaults', async () => {
    const policies = async (config) =>
      (await served(config)).tools.map(({ effect, settings }) => [effect, settings.confirm, settings.cacheTtl]);
    expect(await policies({ cacheTtl: '1s' })).toEqual([
      ['read', 'none', 1000],
      ['write', 'user', 0],
    ]);
    const source = { readOnly: true, cacheTtl: '2s', confirm: 'approver' };
    expect(await policies({ source, overrides: { read: { readOnly: false } } })).toEqual([
      ['write', 'approver', 0],
      ['read', 'none', 2000],
    ]);
    expect((await policies({ cache: false, overrides: { read: { cacheTtl: '1m' } } }))[0]).toEqual(['read', 'none', 0]);
  });

  it('hides a bound parameter, and checks its value when it is sent', async () => {
    const overrides = { getCustomer: { bind: { customerId: 'context.user.id' } } };
    const { tools, run, requests, boundPaths } = await served({ document, overrides });
    expect([tools[0].parameters.properties, missingArguments(tools[0], {}), boundPaths]).toEqual([
      {},
      [],
      [['user', 'id']],
    ]);
    expect(acceptArguments(tools[0], { customerId: 9 }).valid).toEqual({});
    for (const args of [{}, { customerId: 'all' }]) expect((await run('getCustomer', args)).fault.kind).toBe('invalid');
    await run('getCustomer', { customerId: '17' });
    expect(requests.map(({ url }) => url)).toEqual(['/customers/17']);
  });

  it('lets no free-form value stand in for a bound one', async () => {
    const parameters = [
      { name: 'owner', in: 'query' },
      { name: 'filter', in: 'query', schema: { type: 'object' } },
    ];
    const requestBody = jsonBody({ properties: { owner: {} }, additionalProperties: true });
    const { run, requests } = await served({
      document: documentOf({ '/a': { post: { operationId: 'a', parameters, requestBody } } }),
    });
    const bound = { owner_query: 'ann', owner_body: 'ann' };
    expect((await run('a', { ...bound, filter: { owner: 'bob' } })).fault.kind).toBe('invalid');
    await run('a', { ...bound, owner: 'bob', note: 1 });
    expect(requests).toMatchObject([{ url: '/a?owner=ann', body: '{"owner":"ann","note":1}' }]);
  });

  it('selects by name or tag', async () => {
    expect(
      (await served({ document, source: { include: ['people'], exclude: ['delete*'], prefix: 'crm_' } })).names,
    ).toEqual(['crm_getCustomer']);
  });

  it('denies every tool of a name, but relaxes only the one that bears it', async () => {
    const tools = ['wipe', 'wipe', 'pay', 'pay', 'files.read'].map((name) => client(name));
    const overrides = { wipe: { deny: true }, pay: { confirm: 'none' }, 'files.read': { readOnly: true } };
    const catalog = await catalogOf({ tools, overrides });
    expect(catalog.tools.map(({ name, settings }) => `${name} ${settings.confirm}`)).toEqual([
      'pay none',
      'pay_2 user',
      'files_read none',
    ]);
    expect([
      catalog.find('wipe'),
      catalog.find('files_read').kind,
      catalog.find('files_read').settings.cacheTtl,
    ]).toEqual([undefined, 'client', 0]);
  });

  it("never lets a built-in hide a team's tool", async () => {
    const { find, builtins } = await catalogOf({ tools: [client('remember')] }, {}, [
      builtinTool({ name: 'remember', description: '' }),
    ]);
    expect([find('remember').kind, find('remember_2')]).toEqual(['client', builtins[0]]);
  });

  it('changes the fingerprint with the target or the settings, and not with a credential', async () => {
    const fingerprint = async (source) =>
      (await served({ source: { baseUrl: 'http://127.0.0.1:1', ...source } })).find('write').fingerprint;
    const usual = await fingerprint({});
    expect(await fingerprint({ headers: { Authorization: 'new' } })).toBe(usual);
    expect([
      await fingerprint({ confirm: 'none' }),
      await fingerprint({ baseUrl: 'http://127.0.0.1:2' }),
    ]).not.toContain(usual);
  });

  it.each([
    [{ overrides: { getCustomr: {} } }, /Override "getCustomr" matches no tool. Did you mean "getCustomer"/],
    [
      { overrides: { getCustomer: { bind: { id: 'context.id' } } } },
      /"id", which is no parameter of getCustomer. It has: customerId/,
    ],
    [{ overrides: { getCustomer: { bind: { customerId: 'id' } } } }, /such as context.customerId/],
    [{ overrides: { listStores: { project: 'a[' } } }, /listStores.project is not valid JSONata/],
    [{ source: { exclude: ['peeple'] } }, /"peeple" under exclude matches no tool/],
    [{ source: { header: {} } }, /header: unknown key/],
    [{ source: { baseUrl: 'http://me:pw@127.0.0.1' } }, /auth.basic/],
  ])('refuses %j', async (config, message) => {
    await expect(served({ document, ...config })).rejects.toThrow(message);
  });
});

describe('code tools', () => {
  it('runs with parsed arguments and the call', async () => {
    const add = defineTool({
      name: 'add',
      description: 'Adds',
      parameters: z.object({ a: z.int().refine((a) => a !== 13, 'unlucky'), b: z.int().default(1) }),
      readOnly: true,
      run: ({ a, b }, { callId, context, signal }) => ({
        sum: BigInt(a + b) ** 60n,
        callId,
        context,
        aborted: signal.aborted,
      }),
    });
    const { run, tools } = await catalogOf({ tools: [add] });
    expect(tools[0].parameters).toEqual({
      type: 'object',
      properties: { a: { type: 'integer' }, b: { type: 'integer', default: 1 } },
      required: ['a'],
    });
    expect((await run('add', { a: 1 }, { context: { shop: 1 } })).body).toBe(
      '{"sum":1152921504606846976,"callId":"call-1","context":{"shop":1},"aborted":false}',
    );
    expect((await run('add', { a: 13 })).fault).toMatchObject({
      kind: 'invalid',
      detail: expect.stringMatching(/unlucky/),
    });
  });

  it.each([
    [() => Promise.reject(new Error('broke')), true],
    [() => new Promise(() => {}), true],
    [() => Promise.reject(new ToolFailure('sold out')), false],
  ])('knows whether a write that ends in %s may have acted', async (act, mayHaveActed) => {
    const { run } = await catalogOf({
      tools: [{ ...defineTool({ name: 'buy', description: '', run: act }), timeout: '300ms' }],
    });
    expect((await run('buy')).fault).toMatchObject({ mayHaveActed });
  });

  it('gives a bigint and a date as such, and shows no key that zod would strip', async () => {
    const parameters = z.object({ ids: z.array(z.int64()), slot: z.object({ at: z.date() }) });
    const book = defineTool({
      name: 'book',
      description: '',
      parameters,
      run: ({ ids, slot }) => [ids[0] + 1n, slot.at.getTime()],
    });
    const { run, tools } = await catalogOf({ tools: [book] });
    const { valid } = acceptArguments(tools[0], {
      ids: ['9007199254740994'],
      slot: { at: '1970-01-01 00:01', more: 1 },
    });
    expect(valid.slot).toEqual({ at: '1970-01-01T00:01:00Z' });
    expect((await run('book', valid)).body).toBe('[9007199254740995,60000]');
    expect(acceptArguments(tools[0], { ids: [1.5], slot: { at: 'soon' } }).invalid).toEqual(['ids', 'slot.at']);
  });

  it('loads the tools that a TypeScript module exports', async () => {
    const module = `import { defineTool } from ${JSON.stringify(`${import.meta.dirname}/../../protocol/define-tool.ts`)};
      export const greet = defineTool({ name: 'greet', description: 'Greets', run: (): string => 'Hello' });
      export const other: number = 1;
      export default [greet];`;
    const { names, run } = await catalogOf({ tools: [{ module: 'tools.ts' }] }, { 'tools.ts': module });
    expect([names, (await run('greet')).body]).toEqual([['greet'], 'Hello']);
    await expect(catalogOf({ tools: [{ module: 'none.js' }] }, { 'none.js': 'export const a = 1;' })).rejects.toThrow(
      /exports no tool/,
    );
  });
});
