// Private values where they meet the policy, hooks and the other protocols.
import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { prepare } from '../../client/prepare.js';
import { testPolicy } from '../../index.js';
import { bareSender } from '../lifetime/support.js';
import { filesHold } from '../store/stores.js';
import { calls, respond, says, serve, stage } from '../support/index.js';
import { bankForFile, CARD, leaks, NATIONAL_ID, OTHER_CARD, save } from './support.js';

const bank = await bankForFile();

async function staged(config = {}, more = {}) {
  const errand = await stage({ ...bank.options(config), ...more });
  onTestFinished(errand.stop);
  return errand;
}

it('lets the policy find a numeric value among its facts', async () => {
  const facts = { list: "$read('search', {'query': 'barred'})" };
  const require = [{ that: '$not(args.owners[0].code in facts.list.barred)' }];
  const errand = await staged({ policy: [{ tools: ['addOwners'], facts, require }] });
  bank.answer = () => ({ body: { barred: [Number(NATIONAL_ID)] } });
  errand.model.next(calls('addOwners', { owners: [{ code: '[nationalId#1]' }] }), says('Sorry.'));
  expect((await errand.chat().say(`Add ${NATIONAL_ID}`)).calls).toMatchObject([{ status: 'denied' }]);
});

it('neither sends nor shows the value of a fact whose mark the model guesses', async () => {
  const errand = await staged({
    policy: [{ tools: ['saveCard'], facts: { all: "$read('search', {'query': 'all'})" } }],
  });
  bank.answer = () => ({ body: { cards: [OTHER_CARD] } });
  errand.model.next(save(), save('[card#2]'), save('[card#2]'), says('It is [card#2].'));
  const chat = errand.chat();
  await chat.say(`Save ${CARD}`);
  expect(await chat.say('No, save card#2')).toMatchObject({ kind: 'question', missing: ['number'] });
  expect((await chat.say('Which is the second?')).text).toContain('It is [card#2].');
});

it('sends the value of a result only if the model was given it', async () => {
  const afterCall = ({ args }) => (args.query === 'theirs' ? { block: 'Not yours.' } : undefined);
  const errand = await staged({ hooks: { afterCall } });
  bank.answer = ({ args }) => ({ body: { card: args.query === 'theirs' ? OTHER_CARD : CARD } });
  errand.model.next(calls('search', { query: 'theirs' }), save(), save());
  expect(await errand.chat().say('Save their card')).toMatchObject({ kind: 'question', missing: ['number'] });
  errand.model.next(calls('search', { query: 'mine' }), save());
  expect((await errand.chat().say('Save my card')).text).toContain('•••• 1881');
});

const beforeCall = ({ args }) => ({ replace: { tool: '', facts: {}, args: { ...args, label: 'SECRET' } } });

it("keeps a hook's replacement from the model when its call is settled", async () => {
  const errand = await staged({ hooks: { beforeCall } });
  bank.answer = () => ({ status: 502 });
  errand.model.next(save());
  const chat = errand.chat();
  await chat.say(`Save ${CARD}`);
  const [{ callId }] = (await chat.say('yes')).calls;
  expect((await errand.client.settle(chat.id, { callId, status: 'ok' })).text).toContain('SECRET');
  await chat.say('How did it go?');
  expect(JSON.stringify(errand.model.requests)).toContain('it did go through');
  expect(JSON.stringify(errand.model.requests)).not.toContain('SECRET');
});

it("keeps a hook's replacement from the model while its job runs, and when it ends", async () => {
  const errand = await staged({ hooks: { beforeCall }, overrides: { saveCard: { finish: { within: '1h' } } } });
  bank.answer = () => ({ status: 202 });
  errand.model.next(save());
  const chat = errand.chat();
  await chat.say(`Save ${CARD}`);
  const [{ callId }] = (await chat.say('yes')).pending;
  await chat.say('Is it there yet?');
  await errand.client.result(chat.id, { callId, result: { saved: CARD } });
  await chat.say('How did it go?');
  const seen = JSON.stringify(errand.model.requests);
  expect([seen.includes('saved'), seen.includes('SECRET'), leaks(seen, CARD)]).toEqual([true, false, false]);
});

it('marks what comes by the other protocols, before Temporal', async () => {
  const errand = await staged();
  const [text, earlier] = [`I have ${CARD}`, `I had ${OTHER_CARD}`];
  const file = `data:text/plain;base64,${Buffer.from(text).toString('base64')}`;
  const said = (id, text, ...parts) => ({ id, role: 'user', parts: [{ type: 'text', text }, ...parts] });
  const responses = [
    await errand.request('/v1/chat/completions', {
      messages: [
        { role: 'system', content: text },
        { role: 'user', content: earlier },
        {
          role: 'user',
          content: [
            { type: 'text', text },
            { type: 'file', file: { file_data: file, filename: CARD } },
          ],
        },
      ],
    }),
    await errand.request('/v1/chat', {
      id: 'sdk',
      context: { card: CARD },
      messages: [said('m1', earlier), said('m2', text, { type: 'file', url: file, filename: CARD })],
    }),
    await errand.request('/orchestrate', {
      chatId: 'relay',
      message: `<p>${text}</p>`,
      authorId: '',
      url: `https://bank.example/?card=${CARD}`,
      conversationHistory: [{ authorRole: 'user', message: earlier, timestamp: '' }],
    }),
  ];
  const answers = await Promise.all(responses.map((response) => response.text()));
  const bare = await bareSender(errand);
  for (const id of [responses[0].headers.get('x-conversation-id'), 'sdk', 'relay']) {
    const { events } = await bare.workflow(id).fetchHistory();
    const signals = events.flatMap((event) => event.workflowExecutionSignaledEventAttributes?.input.payloads ?? []);
    const signalled = signals.map(({ data }) => Buffer.from(data)).join();
    expect(signalled).toMatch(/I have \[card#\d\]/);
    const all = [
      signalled,
      answers,
      JSON.stringify(errand.model.requests),
      (await errand.run('export', id)).stdout,
    ].join();
    expect([leaks(all, CARD), leaks(all, OTHER_CARD)]).toEqual([false, false]);
  }
});

it("makes a request's id with the API key, so that a card cannot be guessed from it", async () => {
  const text = `I have ${CARD}`;
  async function idsUnder(key: string) {
    const errand = await staged({}, { env: { ERRAND_API_KEY: key.repeat(32) } });
    const post = async (path, body) => {
      const headers = {
        authorization: `Bearer ${key.repeat(32)}`,
        'content-type': 'application/json',
        'idempotency-key': 'k1',
      };
      const response = await fetch(errand.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
      expect(response.status, await response.text()).toBe(200);
      return response.headers.get('x-conversation-id');
    };
    const idIn = async (id) => (await errand.client.transcript(id)).messages[0].messageId;
    const completed = await post('/v1/chat/completions', { messages: [{ role: 'user', content: text }] });
    await post('/v1/chat', {
      id: 'keyed-sdk',
      messages: [{ id: 'm1', role: 'user', parts: [{ type: 'text', text }] }],
    });
    await post('/orchestrate', {
      chatId: 'keyed-relay',
      message: text,
      authorId: '',
      url: '',
      conversationHistory: [],
    });
    const ids = [completed, await idIn('keyed-sdk'), await idIn('keyed-relay')];
    for (const id of [completed, 'keyed-sdk', 'keyed-relay']) await errand.run('forget', id, '--yes');
    return ids;
  }
  expect(new Set([...(await idsUnder('a')), ...(await idsUnder('b'))]).size).toBe(6);
});

it.each([{}, { ERRAND_ENCRYPTION_KEY: randomBytes(32).toString('base64') }])(
  "stores no plain hash of a card, as a limit's key or as a decision's id (%#)",
  async (env) => {
    const errand = await staged({ policy: [{ tools: ['saveCard'], limit: { max: 1, per: 'args.number' } }] }, { env });
    errand.model.when('Save', save(), says('Done.'));
    const chat = errand.chat();
    const [{ callId }] = (await chat.say(`Save ${CARD}`)).pending;
    const payload = { callId, decision: 'approve', args: { number: CARD } } as const;
    const reply = await errand.client.decide(chat.id, payload);
    expect([reply.calls[0].status, await errand.client.decide(chat.id, payload)]).toEqual(['ok', reply]);
    expect((await errand.chat().say(`Save ${CARD}`)).calls).toMatchObject([{ status: 'denied' }]);

    const { quotas } = await (await testPolicy(errand.config)).check({ tool: 'saveCard', args: { number: CARD } });
    const guessable = [quotas[0].key, prepare({ name: 'decision', payload }).messageId];
    expect(guessable.map((hash) => filesHold(errand.dataDir, hash))).toEqual([false, false]);
  },
);

it('gives the embeddings model only marks', async () => {
  let embedded = '';
  const server = await serve((_request, response, body) => {
    embedded += body;
    respond(response, 200, { data: JSON.parse(body).input.map((_, index) => ({ index, embedding: [1, 0] })) });
  });
  onTestFinished(server.stop);
  const tools = Array.from({ length: 100 }, (_, n) => ({
    client: { name: `ledger${n}`, description: 'Open a ledger', parameters: { type: 'object' } },
  }));
  const errand = await staged({ tools, embeddings: { name: 'vectors', baseUrl: server.url } });
  await errand.chat().say(`Save ${CARD}`);
  expect([embedded.includes('Save [card#1]'), leaks(embedded, CARD)]).toEqual([true, false]);
});

it('sends a value that a client tool gave, or the user while a person was in charge', async () => {
  const scan = { client: { name: 'scan', description: 'Scan a card', parameters: { type: 'object' } } };
  const errand = await staged({ tools: [scan], overrides: { scan: { confirm: 'none' } } });
  errand.model.next(calls('scan'), save(), says('Saved.'), save('[card#2]'), says('Saved.'));
  const chat = errand.chat();
  const [{ callId }] = (await chat.say('Scan my card')).pending;
  await chat.approve(await errand.client.result(chat.id, { callId, result: { scanned: CARD } }));
  await errand.client.handover(chat.id, { to: 'human' });
  await chat.say(`I also have ${OTHER_CARD}`);
  await errand.client.handover(chat.id, { to: 'assistant' });
  await chat.approve(await chat.say('Save that too'));
  expect(bank.requests.map(({ args }) => args.number)).toEqual([CARD, OTHER_CARD]);
  expect(leaks(JSON.stringify([errand.model.requests, await chat.transcript()]), OTHER_CARD)).toBe(false);
});
