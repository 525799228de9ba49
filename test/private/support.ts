// A bank whose tools take private values, and the configuration that says so.

import { join } from 'node:path';
import Sqlite from 'libsql';
import { afterAll, afterEach, expect } from 'vitest';
import { unpack } from '../../store/sql/pack.js';
import { calls, respond, type StageOptions, serve } from '../support/index.js';

export const CARD = '4012888888881881';
export const OTHER_CARD = '5555555555554444';
export const NATIONAL_ID = '38001085718';

const post = (operationId, summary, properties, required) => ({
  post: {
    operationId,
    summary,
    requestBody: {
      required: true,
      content: { 'application/json': { schema: { type: 'object', properties, required } } },
    },
    responses: { 200: { description: 'Done' } },
  },
});
const get = (operationId, summary, name, schema) => ({
  get: {
    operationId,
    summary,
    parameters: [{ name, in: 'query', required: true, schema }],
    responses: { 200: { description: 'Done' } },
  },
});

const number = { type: 'string', pattern: '^\\d{16}$', description: 'Card number' };
const paths = {
  '/cards': post('saveCard', 'Save a payment card', { number, label: { type: 'string' } }, ['number']),
  '/owners': post(
    'addOwners',
    'Add owners',
    { owners: { type: 'array', items: { type: 'object', properties: { code: { type: 'integer' } } } } },
    ['owners'],
  ),
  '/person': get('findPerson', 'Find a person', 'code', { type: 'string' }),
  '/search': get('search', 'Search the help pages', 'query', { type: 'string' }),
};

export const kinds = {
  card: { to: ['saveCard.number'] },
  email: null,
  nationalId: { pattern: '\\b[3-6]\\d{10}\\b', to: ['findPerson.code', 'addOwners.owners.code'] },
};

export async function startBank() {
  const bank = {
    requests: [],
    /** Gives `{ status, body, headers }`, or nothing for an empty success. */
    answer: (_request) => undefined,
  };
  const server = await serve(async ({ url }, response, body) => {
    const { pathname: path, searchParams } = new URL(url, 'http://bank');
    const request = { path, args: { ...Object.fromEntries(searchParams), ...(body && JSON.parse(body)) } };
    bank.requests.push(request);
    const { status = 200, body: result = {}, headers } = (await bank.answer(request)) ?? {};
    respond(response, status, result, headers);
  });
  const options = ({ tools = [], ...config } = {}): StageOptions => ({
    files: { 'bank.json': { openapi: '3.1.0', info: { title: 'Bank', version: '1' }, paths } },
    config: { private: kinds, tools: [{ openapi: './bank.json', baseUrl: server.url }, ...tools], ...config },
  });
  return Object.assign(bank, server, { options });
}

/** One bank for a file's tests, as new for each. */
export async function bankForFile() {
  const bank = await startBank();
  afterEach(() => Object.assign(bank, { requests: [], answer: () => undefined }));
  afterAll(() => bank.stop());
  return bank;
}

export const save = (number = '[card#1]', more = {}) => calls('saveCard', { number, ...more });

/** Whether a text holds eight digits in a row of the value, however they are grouped. */
export function leaks(text: string, value: string): boolean {
  const squeezed = text.replace(/[ -]|%20/g, '').normalize('NFKC');
  return [...value.slice(7)].some((_, at) => squeezed.includes(value.slice(at, at + 8)));
}

/** What the store keeps compressed, which a search of its files would miss. */
export function packedIn(dataDir: string) {
  const db = new Sqlite(join(dataDir, 'errand.db'));
  const rows = db
    .prepare('select packed from turns union all select packed from events where packed is not null')
    .all();
  db.close();
  expect(rows).not.toEqual([]);
  return rows.map(({ packed }) => unpack(packed));
}
