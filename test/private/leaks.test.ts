// Plants a card in generated conversations, kills the worker as they run, and searches all that Errand kept or sent.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { encryptionCodec } from '../../client/encryption.js';
import { bareSender } from '../lifetime/support.js';
import { calls, eventually, respond, serve, stageApart } from '../support/index.js';
import { leaks, packedIn, startBank } from './support.js';

const CONVERSATIONS = 8;
const base64 = (text) => Buffer.from(text).toString('base64');

function withCheckDigit(digits: number[]): string {
  const sum = digits.reduce((total, digit, at) => total + (at % 2 ? digit : (digit * 2) % 9 || (digit && 9)), 0);
  return digits.join('') + ((10 - (sum % 10)) % 10);
}

const SPELLINGS = [
  (card) => card,
  (card) => card.replace(/(\d{4})(?!$)/g, '$1 '),
  (card) => card.replace(/(\d{4})(?!$)/g, '$1-'),
  (card) => card.replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit))),
];

/** How the bank may answer, each time with the card in it. */
const ECHOES = [
  (card) => ({ body: { card, [card]: 1, text: `line\n${card}` } }),
  (card) => ({ body: `{"order": ${card}, "raw": "${base64(card)}"}` }),
  (card) => ({ status: 201, headers: { location: `/cards/${card}`, link: `</next?after=${card}>` } }),
  (card) => ({ status: 400, body: { message: `${'x'.repeat(965)} ${card} is declined` } }),
  (card) => ({ status: 422, body: { message: `${'x'.repeat(975)} ${card} is declined` } }),
  (card) => ({ body: { ok: false, error: `No such card: ${card}` } }),
];

const decide =
  (decision, more) =>
  async ({ post }, card) => {
    const { pending } = await post('messages', { text: `Save ${card}` });
    await post('decisions', { callId: pending[0].callId, decision, ...more(card) });
  };
const scan =
  (answer) =>
  async ({ post }, card) => {
    const { pending } = await post('messages', { text: 'Scan it' });
    await post('results', { callId: pending[0].callId, ...answer(card) });
  };

/** The ways in. */
const STEPS = {
  instructions: ({ post }, card) => post('messages', { text: 'Hello', instructions: `Their card is ${card}` }),
  context: ({ post }, card) => post('messages', { text: 'Hello', context: { payment: { card } } }),
  chosen: ({ post }, card) =>
    post('messages', { text: 'Hello', tool: { name: 'search', args: { query: `about ${card}` } } }),
  file: ({ post }, card) =>
    post('messages', {
      text: 'Read it',
      attachments: [{ name: `${card}.txt`, mediaType: 'text/plain', data: base64(`Card: ${card}`) }],
    }),
  notice: ({ post }, card) => post('notify', { text: `We charged ${card}` }),
  lookUp: ({ post }, card) => post('messages', { text: `Search for ${card}` }),
  edit: decide('approve', (card) => ({ args: { number: card } })),
  reason: decide('deny', (card) => ({ reason: `Not ${card}` })),
  result: scan((card) => ({ result: { scanned: card } })),
  error: scan((card) => ({ error: `Cannot read ${card}` })),
};

const conversation = fc.record({
  card: fc.array(fc.nat(9), { minLength: 14, maxLength: 14 }).map((digits) => withCheckDigit([4, ...digits])),
  steps: fc.shuffledSubarray(Object.keys(STEPS), { minLength: 4, maxLength: 5 }),
  spelling: fc.nat(SPELLINGS.length - 1),
});

it('leaves a card nowhere but in its parameter', { timeout: 120_000 }, async () => {
  const plans = fc.sample(conversation, { seed: 22, numRuns: CONVERSATIONS, unbiased: true });
  expect(new Set(plans.flatMap(({ steps }) => steps)).size).toBe(Object.keys(STEPS).length);

  const heard = {};
  const listener = await serve(({ url }, response, body) => {
    heard[url] = (heard[url] ?? '') + body;
    respond(response, 200, { allow: true });
  });
  const bank = await startBank();
  const key = randomBytes(32).toString('base64');
  const errand = await stageApart({
    ...bank.options({
      tools: [{ client: { name: 'scan', description: 'Scan a card', parameters: { type: 'object' } } }],
      overrides: { saveCard: { idempotent: true }, scan: { confirm: 'none' } },
      policy: [{ tools: ['saveCard'], facts: { hits: "$read('search', {'query': 'about ' & args.number})" } }],
      guardrails: { input: [{ url: `${listener.url}/input` }], output: [{ url: `${listener.url}/output` }] },
      channels: { sms: { url: `${listener.url}/push`, secret: key } },
    }),
    env: { ERRAND_ENCRYPTION_KEY: key, ERRAND_LOG_LEVEL: 'debug', OTEL_EXPORTER_OTLP_ENDPOINT: listener.url },
  });
  onTestFinished(() => errand.stop().then(bank.stop).then(listener.stop));

  const markIn = (text) => /\[card#\d+\]/.exec(text)?.[0];
  errand.model.when('Save', ({ text }) => calls('saveCard', { number: markIn(text) }));
  errand.model.when('Search', ({ text }) => calls('search', { query: `for ${markIn(text)}` }));
  errand.model.when('Scan', calls('scan'));
  let echoes = 0;
  bank.answer = ({ args }) =>
    args.number ? ECHOES[echoes++ % ECHOES.length](args.number) : { body: { hit: plans[0].card } };

  const replies = [];
  async function play({ card, steps, spelling }, id) {
    async function post(route, body) {
      const response = await errand.request(`/v1/conversations/c${id}/${route}`, body);
      replies.push(await response.json());
      expect(response.status, JSON.stringify(replies.at(-1))).toBe(200);
      return replies.at(-1);
    }
    const written = SPELLINGS[spelling](card);
    const history = [
      { role: 'user', text: `I have ${written}` },
      { role: 'assistant', text: `Noted: ${written}` },
    ];
    await post('messages', { text: `Save ${written}`, history, replyTo: { channel: 'sms', address: 'ann' } });
    await post('messages', { text: 'yes', history });
    for (const step of steps) await STEPS[step]({ post }, written);
  }

  const workers = [errand.worker];
  async function crash() {
    for (const requests of [5, 25]) {
      await eventually(() => errand.model.requests.length >= requests);
      await workers.at(-1).kill('SIGKILL');
      workers.push(await errand.startWorker());
    }
  }
  await Promise.all([crash(), ...plans.map(play)]);
  await eventually(() => heard['/push']);
  await workers.at(-1).kill('SIGTERM');

  const bare = await bareSender(errand);
  const histories = await Promise.all(plans.map((_, id) => bare.workflow(`c${id}`).fetchHistory()));
  const payloads = await encryptionCodec(key).decode(payloadsIn(histories));
  const files = readdirSync(errand.dataDir).filter((name) => name.startsWith('errand.db'));
  const { stdout: exported } = await errand.run('export');
  const places = {
    model: JSON.stringify(errand.model.requests),
    inputGuardrail: heard['/input'],
    outputGuardrail: heard['/output'],
    pushes: heard['/push'],
    traces: heard['/v1/traces'],
    replies: JSON.stringify(replies),
    logs: JSON.stringify([...workers, errand.gateway].map(({ output }) => output)),
    temporal: JSON.stringify(histories) + payloads.map(({ data }) => Buffer.from(data ?? [])).join(),
    store: files.map((name) => readFileSync(join(errand.dataDir, name))).join(),
    packedInStore: JSON.stringify(packedIn(errand.dataDir)),
    exported:
      exported +
      exported
        .match(/(?<=")[\w+/=]{20,}(?=")/g)
        .map((file) => Buffer.from(file, 'base64'))
        .join(),
    otherParameters: JSON.stringify(bank.requests.map(({ path, args: { number, ...others } }) => [path, others])),
  };
  const isIn = (text, { card }) => leaks(text, card) || text.includes(base64(card).slice(0, 16));
  expect(Object.keys(places).filter((name) => plans.some((plan) => isIn(places[name], plan)))).toEqual([]);
  // The search has read what it was meant to.
  const unmarked = Object.keys(places).filter((name) => !markIn(places[name]));
  expect(unmarked).toEqual(['traces', 'logs']);
  const saved = new Set(bank.requests.flatMap(({ args }) => args.number ?? []));
  expect(saved).toEqual(new Set(plans.map(({ card }) => card)));
});

function payloadsIn(value) {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return [];
  return value.metadata?.encoding ? [value] : Object.values(value).flatMap(payloadsIn);
}
