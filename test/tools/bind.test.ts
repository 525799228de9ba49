import { expect, it } from 'vitest';
import { withBound } from '../../activities/calls/bind.js';
import { acceptArguments, missingArguments } from '../../activities/language/schema/arguments.js';
import { documentOf, jsonBody, served } from './setup.js';

const string = { type: 'string' };
const person = { properties: { id: { type: 'integer' }, name: string }, required: ['id', 'name'] };

async function binding(path, schema, rest = {}) {
  const requestBody = jsonBody(schema, rest);
  const document = documentOf({ '/a': { post: { operationId: 'tool', requestBody } } }, { person });
  const { tools, run, requests } = await served({ document, overrides: { tool: { bind: { [path]: 'context.id' } } } });
  const [tool] = tools;
  async function sent(given, id: unknown = '9007199254740993') {
    const result = await run('tool', withBound(tool, acceptArguments(tool, given).valid, { id }));
    return result.ok ? requests.at(-1).body : result.fault.detail;
  }
  return { offered: tool.parameters.properties, missing: (args) => missingArguments(tool, args), sent };
}

it('binds a nested field, and leaves the same schema whole elsewhere', async () => {
  const properties = { customer: { $ref: '#/person' }, courier: { $ref: '#/person' } };
  const { offered, missing, sent } = await binding('customer.id', { properties });
  expect([offered.customer, offered.courier].map((each) => Object.keys(each.properties))).toEqual([
    ['name'],
    ['id', 'name'],
  ]);
  expect(missing({})).toEqual(['customer.name']);
  expect(await sent({ customer: { name: 'Ann' } })).toBe('{"customer":{"id":9007199254740993,"name":"Ann"}}');
  expect(await sent({ customer: { name: 'Ann' } }, 'all')).toBe('Missing or invalid: customer.id.');
});

it.each([
  { customer: { id: 5 } },
  { customer: { ID: 5, _id: 5 } },
  { customer: '{"id":5}' },
  { customer: 'c-5' },
  { customer: null },
  { 'customer.id': 5 },
  { Customer: { id: 5 } },
])('takes no bound value from %j', async (given) => {
  const customer = { oneOf: [string, { ...person, required: ['id'] }] };
  const { sent } = await binding('customer.id', { properties: { customer }, additionalProperties: true });
  expect(await sent(given, 7)).toBe('{"customer":{"id":7}}');
});

it('neither offers nor asks for an object that holds nothing else', async () => {
  const owner = { properties: { user: { properties: { id: string }, required: ['id'] } }, required: ['user'] };
  const { offered, missing, sent } = await binding('owner.user.id', { properties: { owner }, required: ['owner'] });
  expect([offered, missing({}), await sent({}, 7)]).toEqual([{}, [], '{"owner":{"user":{"id":"7"}}}']);
});

it('binds a key of a free-form body', async () => {
  const { sent } = await binding('body.userId', { type: 'object' });
  expect(await sent({ body: { note: 'hi', user_id: 5 }, userId: 5 }, 7)).toBe('{"note":"hi","userId":7}');
});

it('asks for the rest of an optional body that a bound value begins', async () => {
  expect((await binding('id', person, { required: false })).missing({})).toEqual(['name']);
});

it.each([
  ['customer.idd', /It has: customer.id, customer.name/],
  ['customer.name.first', /field of an object/],
  ['others.0.id', /outside any list/],
])('refuses to bind %s', async (path, message) => {
  const properties = { customer: { ...person, additionalProperties: true }, others: { items: person } };
  await expect(binding(path, { properties })).rejects.toThrow(message);
});
