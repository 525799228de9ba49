// A waiting confirmation holds its tool's fingerprint, and is void if that changes. These are the first release's.
import { expect, it } from 'vitest';
import { catalogOf, documentOf, jsonBody } from './setup.js';

const due = { type: 'string', format: 'date', nullable: true, description: '<p>The **last** day.</p>' };
const schema = {
  type: 'object',
  properties: { id: { type: 'integer' }, due, note: { type: 'string', default: '' } },
  required: ['id'],
};
const upload = {
  content: { 'multipart/form-data': { schema: { properties: { due, file: { type: 'string', format: 'binary' } } } } },
};
const files = {
  'api.json': documentOf({
    '/edit': { patch: { operationId: 'edit', summary: '<p>Edit</p>', requestBody: jsonBody(schema) } },
    '/upload': { post: { operationId: 'upload', requestBody: upload } },
    '/free': { post: { operationId: 'free', requestBody: jsonBody({}) } },
    '/look': { get: { operationId: 'look' } },
  }),
  'endpoints.json': [
    {
      name: 'cancel',
      description: '',
      url: 'https://api.example/{id}',
      method: 'POST',
      params: [{ name: 'day', type: 'date' }],
    },
  ],
};
const config = {
  tools: [
    { openapi: 'api.json', baseUrl: 'https://api.example' },
    { endpoints: 'endpoints.json' },
    { client: { name: 'pay', description: '', parameters: schema } },
  ],
  overrides: { edit: { bind: { id: 'context.id' }, idempotent: true }, look: { confirm: 'user' } },
};

it('stays the same for a call whose request does', async () => {
  const { tools } = await catalogOf(config, files);
  expect(Object.fromEntries(tools.map(({ name, fingerprint }) => [name, fingerprint]))).toEqual({
    edit: 'a9947e4015e6242849b663e239d7d596',
    upload: '1a88c6dab41d377eddc99ecef47f7874',
    free: '68d711f063b9322b8fb4b09e44d6169b',
    look: '70fc0e91a79d94192ece478d7a386904',
    cancel: 'b13ad1d797172b6ba040478a40ca3690',
    pay: '9b11b6fbbc6f638e41f5722d4907733f',
  });
});
