// One Errand for a whole test file: the shop, and a courier whose operations have more awkward parameters.
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { contentOf, type Move, respond, type Stage, type StageOptions, serve, stage } from '../support/index.js';

export const text = { type: 'string' };
export const object = (properties: object, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
});
const get = (operationId: string, summary: string, required: Record<string, object>) => ({
  get: {
    operationId,
    summary,
    parameters: Object.entries(required).map(([name, schema]) => ({ name, in: 'query', required: true, schema })),
  },
});
const post = (operationId: string, summary: string, schema: object) => ({
  post: { operationId, summary, requestBody: { required: true, content: { 'application/json': { schema } } } },
});

const address = object({ city: text, floor: { type: 'integer', minimum: 0 } });
export const courierDocument = {
  openapi: '3.1.0',
  info: { title: 'Courier', version: '1' },
  paths: {
    '/parcel': get('getParcel', 'Find a parcel', { id: text }),
    '/depot': get('getDepot', 'Find a depot', { id: text }),
    '/parcels': get('trackParcels', 'Track several parcels', { parcelIds: { type: 'array', items: text } }),
    '/closures': get('listClosures', 'List closed days', { country: text, year: { type: 'integer', default: 2030 } }),
    '/pickup': get('findPickup', 'Find a pickup', {
      day: { type: 'string', format: 'date' },
      heavy: { type: 'boolean' },
    }),
    '/send': post('sendParcel', 'Send a parcel', object({ address, email: text }, ['address'])),
  },
};

export const several = (...wanted: [name: string, args?: object][]): Move => ({
  calls: wanted.map(([name, args = {}]) => ({ name, args })),
});

/** A promise that the test resolves. */
export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

export const statuses = ({ calls }) => calls.map(({ tool, status }) => `${tool} ${status}`);

export function scene({ tools = [], ...config }: Record<string, unknown> = {}, files?: StageOptions['files']) {
  const errand = {} as Stage;
  const latest = () => errand.model.requests.at(-1).messages;

  beforeAll(async () => {
    const courier = await serve((_request, response) => respond(response, 200, { found: true }));
    const staged = await stage({
      files: { 'courier.json': courierDocument, ...files },
      config: ({ shop }) => ({
        ...config,
        tools: [
          { openapi: './shop.json', baseUrl: shop.url },
          { openapi: './courier.json', baseUrl: courier.url },
          ...tools,
        ],
      }),
    });
    Object.assign(errand, staged).owned(courier);
  });
  afterEach(() => {
    const objections = [...errand.model.objections];
    errand.model.reset();
    errand.shop.reset();
    expect(objections).toEqual([]);
  });
  afterAll(() => errand.stop());
  return Object.assign(errand, {
    /** Sends a text or a whole message, to which the model makes `moves`. */
    say(chat, message, ...moves: Move[]) {
      errand.model.next(...moves);
      return typeof message === 'string' ? chat.say(message) : chat.say(message.text, message);
    },
    prompt: () => JSON.stringify(latest()),
    results: () =>
      latest()
        .filter(({ role }) => role === 'tool')
        .map(contentOf),
    sent: (operation) => errand.shop.received(operation).map(({ args }) => args),
  });
}
