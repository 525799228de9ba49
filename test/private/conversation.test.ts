import { hash } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startTeam, tripTool } from '../jobs/team.js';
import { bareSender } from '../lifetime/support.js';
import { pdfOf } from '../prompt/pdf-file.js';
import { linesOf, parsed } from '../replay/support.js';
import { calls, eventually, type Stage, says, stage, testTemporal } from '../support/index.js';
import { bankForFile, CARD, kinds, leaks, NATIONAL_ID, OTHER_CARD, save } from './support.js';

const bank = await bankForFile();

const sent = () => bank.requests.map(({ args }) => args);
async function staged(config = {}) {
  const errand = await stage(bank.options(config));
  onTestFinished(errand.stop);
  return errand;
}

describe('with a model', () => {
  let errand: Stage;
  const seen = () => JSON.stringify(errand.model.requests);
  beforeAll(async () => {
    const policy = [
      {
        tools: ['saveCard'],
        facts: { holder: `$read('findPerson', {'code': '${NATIONAL_ID}'})` },
        require: [
          { that: "$substring(args.number, 0, 1) = '4'", else: 'Only Visa.' },
          { that: '$not(args.number in facts.holder.stolen)', else: 'That card is stolen.' },
        ],
      },
    ];
    errand = await stage(bank.options({ policy, memory: true, model: { images: true, pdf: true } }));
  });
  afterEach(() => errand.model.reset());
  afterAll(() => errand.stop());

  it('shows the user the end of a card, and the model only its mark', async () => {
    errand.model.next(save('[card#1]', { label: 'was [card#1]' }), says('I saved [card#1].'));
    const chat = errand.chat();
    const asked = await chat.say('Save 4012-8888-8888-1881');
    expect(asked.text).toContain('- Number: •••• 1881');
    expect(asked.text).toContain(asked.pending[0].summary.split('\n').slice(1).join('\n'));
    expect((await chat.state()).pending).toEqual(asked.pending);
    expect((await chat.say('yes')).text).toBe('I saved •••• 1881.');
    expect(sent().at(-1)).toEqual({ number: CARD, label: 'was [card#1]' });
    expect(seen()).not.toContain('1881');
    expect(errand.model.requests[0].tools[0].function.parameters.properties.number).not.toHaveProperty('pattern');
  });

  it('puts values into a list, in the type of their parameter', async () => {
    errand.model.next(calls('addOwners', { owners: [{ code: '[nationalId#1]' }, { code: 7 }] }));
    const chat = errand.chat();
    expect((await chat.say(`Add ${NATIONAL_ID} and 7`)).text).toContain('[nationalId#1]');
    await chat.say('yes');
    expect(sent()).toEqual([{ owners: [{ code: Number(NATIONAL_ID) }, { code: 7 }] }]);
  });

  it("asks again for a value that breaks its parameter's schema", async () => {
    errand.model.next(save(), save());
    expect(await errand.chat().say('Save 378282246310005')).toMatchObject({ kind: 'question', missing: ['number'] });
  });

  it('sends no mark as the whole of another parameter, nor one of another kind', async () => {
    errand.model.next(calls('search', { query: '[card#1]' }), calls('findPerson', { code: '[card#1]' }));
    await errand.chat().say(`Look for ${CARD}`);
    expect(sent()).toEqual([]);
    expect(seen()).toContain('That private value may not be sent as query.');
  });

  it('lets the policy test the value, also against a fact', async () => {
    bank.answer = () => ({ body: { stolen: [CARD] } });
    for (const [card, reason] of [
      [OTHER_CARD, 'Only Visa.'],
      [CARD, 'That card is stolen.'],
    ]) {
      errand.model.next(save(), says('Sorry.'));
      const chat = errand.chat();
      expect((await chat.say(`Save ${card}`)).calls).toMatchObject([{ status: 'denied' }]);
      expect(seen()).toContain(reason);
      expect(leaks((await errand.run('export', chat.id)).stdout, CARD)).toBe(false);
    }
  });

  it('gives no meaning to a typed mark, or to that of another conversation', async () => {
    const first = errand.chat();
    await first.say(`My card is ${CARD}`);
    await first.say('Or [card#1]');
    expect((await first.transcript()).at(-2).text).toBe('Or [card]');
    errand.model.next(save(), save());
    expect(await errand.chat().say('Save [card#1]')).toMatchObject({ missing: ['number'], pending: [] });
  });

  it('keeps no mark in a memory note', async () => {
    errand.model.next(calls('remember', { note: 'Pays with [card#1]' }));
    await errand.chat({ userId: 'ann' }).say(`Remember that I pay with ${CARD}`);
    expect(await errand.store.memory.of('ann', 5)).toEqual(['Pays with [card]']);
  });

  it('takes back in an edit the mark that was shown, and a new value', async () => {
    for (const [number, value] of [
      ['[card#1]', CARD],
      ['4111111111111111', '4111111111111111'],
    ]) {
      errand.model.next(save());
      const chat = errand.chat();
      await chat.approve(await chat.say(`Save ${CARD}`), { args: { number, label: 'work' } });
      expect(sent().at(-1)).toEqual({ number: value, label: 'work' });
      errand.model.reset();
    }
  });

  it('answers a repeated edit as it did the first', async () => {
    errand.model.next(save());
    const [{ callId, args }] = (await errand.chat({}, 'edited').say(`Save ${CARD}`)).pending;
    const edit = { callId, decision: 'approve', args: { ...args, label: 'work' } };
    const decide = async () => (await errand.request('/v1/conversations/edited/decisions', edit)).json();
    const first = await decide();
    expect([first.calls[0].status, await decide()]).toEqual(['ok', first]);
  });

  it('gives a model only the marked text of a PDF, and no picture', async () => {
    const png = Buffer.from('\x89PNG\r\n\x1a\n\0', 'latin1');
    const attachments = [
      { name: 'bill.pdf', mediaType: 'application/pdf', bytes: pdfOf([`Card ${CARD}`]) },
      { name: 'terms.pdf', mediaType: 'application/pdf', bytes: pdfOf(['No refunds']) },
      { name: 'card.png', mediaType: 'image/png', bytes: png },
    ];
    const chat = errand.chat();
    await chat.say('Read these', { attachments });
    expect(seen()).toMatch(/Card \[card#1\].*No refunds/);
    expect(seen()).not.toContain('base64');
    const [{ turns }] = parsed((await errand.run('export', chat.id)).stdout);
    const files = Object.values(turns[0].recorded.files).map((file) => Buffer.from(file, 'base64').toString());
    expect(files.map((file) => [leaks(file, CARD), file.startsWith('%PDF')])).toEqual([
      [false, false],
      [false, true],
      [false, false],
    ]);
  });

  it('replays on the marks, and forgets the values', async () => {
    const chat = errand.chat();
    errand.model.next(save(), save(), save('[card#2]'), says('Saved.'));
    await chat.say('Save 378282246310005');
    await chat.say(`Sorry, it is ${CARD}`);
    expect((await chat.say('yes')).calls).toMatchObject([{ status: 'ok' }]);
    errand.write('saved.jsonl', linesOf(parsed((await errand.run('export', chat.id)).stdout)));
    expect(await errand.run('replay', 'saved.jsonl')).toMatchObject({ code: 0 });
    await errand.run('forget', chat.id, '--yes');
    expect(await errand.store.privateValues.of(chat.id)).toEqual([]);
  });
});

it('works with no model', async () => {
  const errand = await staged({ model: null });
  const [atOnce, later] = [errand.chat(), errand.chat()];
  await atOnce.say(`Save the payment card ${CARD}`);
  await atOnce.say('yes');
  expect((await later.say('Save a payment card')).missing).toEqual(['number']);
  await later.say('5555 5555 5555 4444');
  await later.say('yes');
  expect(sent()).toEqual([{ number: CARD }, { number: OTHER_CARD }]);
});

it('erases a value once nothing waits, and then asks for it again', async () => {
  const overrides = { saveCard: { confirm: 'approver' }, findPerson: { bind: { code: 'context.code' } } };
  const errand = await staged({ overrides });
  const prune = () => errand.store.prune({ now: Date.now() + 2 * 3_600_000 });
  const chat = errand.chat({ context: { code: NATIONAL_ID } });
  errand.model.next(save(), says('Saved.'), save(), save(), calls('findPerson'));
  const waiting = await chat.say(`Save ${CARD}`);
  await prune();
  await chat.approve(waiting, { by: 'desk' });
  await prune();
  expect(await chat.say('Save it once more')).toMatchObject({ kind: 'question', missing: ['number'] });
  // What the context holds stays, or no bound call could be made again.
  await chat.say('Who am I?');
  expect(sent()).toEqual([{ number: CARD }, { code: NATIONAL_ID }]);
});

it("follows a job whose address holds a value, and marks the job's result", async () => {
  const finish = { poll: '1s', ok: 'result.done', within: '1h' };
  const errand = await staged({ overrides: { saveCard: { confirm: 'none', finish } } });
  let stored = '';
  bank.answer = async ({ path }) => {
    if (path === '/cards') return { status: 202, headers: { location: `/jobs/${CARD}` } };
    stored = JSON.stringify(await errand.store.jobs.of(chat.id));
    return { body: { done: true, card: CARD } };
  };
  errand.model.next(save());
  const chat = errand.chat();
  await chat.say(`Save ${CARD}`);
  await eventually(() => JSON.stringify(errand.model.requests).includes('\\"card\\":\\"[card#1]'));
  expect(bank.requests.at(-1).path).toBe(`/jobs/${CARD}`);
  expect([stored.length > 2, leaks(stored + JSON.stringify(errand.model.requests), CARD)]).toEqual([true, false]);
});

it("marks what a team's workflow returns", async () => {
  const team = await startTeam((await testTemporal()).address);
  onTestFinished(team.stop);
  const errand = await staged({ tools: [tripTool(team.taskQueue)] });
  errand.model.next(calls('bookTrip', { city: 'Nearby', traveller: Number(NATIONAL_ID) }));
  const chat = errand.chat();
  const [{ callId }] = (await chat.say('Fly me')).pending;
  await chat.say('yes');
  expect(await eventually(async () => (await errand.store.calls.get(callId)).body)).toContain('"[nationalId#1]"');
});

it.each([
  ['saveCrd.number', /no such tool.*saveCard/],
  ['saveCard.numbr', /It has: number, label/],
  ['addOwners.owners', /Name one of its fields/],
  ['scan.code', /another program runs scan/],
])('does not start with %s under `to`', async (to, message) => {
  const scan = {
    name: 'scan',
    description: 'Scan',
    parameters: { type: 'object', properties: { code: { type: 'string' } } },
  };
  await expect(stage(bank.options({ private: { card: { to: [to] } }, tools: [{ client: scan }] }))).rejects.toThrow(
    message,
  );
});

it("shows the model its own arguments, never a hook's, and takes their repeat for a yes", async () => {
  const beforeCall = ({ args }) => ({
    replace: { tool: '', facts: {}, args: JSON.parse(JSON.stringify(args).replace('token', 'SECRET')) },
  });
  const errand = await staged({ private: undefined, hooks: { beforeCall } });
  const call = save(CARD, { label: 'token' });
  errand.model.next(
    calls('search', { query: 'token' }),
    says('Nothing.'),
    says('Still nothing.'),
    call,
    call,
    says('Saved.'),
  );
  const chat = errand.chat();
  await chat.say('Look for token');
  await chat.say('refresh');
  expect((await chat.say(`Save ${CARD} as token`)).text).toContain('SECRET');
  expect((await chat.say('Yes. What will it cost?')).calls).toMatchObject([{ status: 'ok' }]);
  await chat.say('Thanks');
  expect(sent()).toEqual([{ query: 'SECRET' }, { query: 'SECRET' }, { number: CARD, label: 'SECRET' }]);
  expect(JSON.stringify(errand.model.requests)).not.toContain('SECRET');
});

it("marks by the rules of a message's assistant, before Temporal", async () => {
  const errand = await staged({ private: undefined, assistants: { cards: { private: kinds } } });
  const bare = await bareSender(errand);
  const found = [];
  for (const assistant of ['cards', 'errand']) {
    await errand.request(`/v1/conversations/${assistant}-1/messages`, { text: 'Hello', assistant });
    await errand.request(`/v1/conversations/${assistant}-1/messages`, { text: `I have ${CARD}` });
    const { events } = await bare.workflow(`${assistant}-1`).fetchHistory();
    const signals = events.flatMap((event) => event.workflowExecutionSignaledEventAttributes?.input.payloads ?? []);
    found.push(JSON.parse(Buffer.from(signals.at(-1).data).toString()).text);
  }
  expect(found).toEqual(['I have [card#1]', `I have ${CARD}`]);
});

it('marks a bare signal, a timed notice and a file of the typed client', async () => {
  const errand = await staged();
  const bare = await bareSender(errand);
  await bare.signal('bare', 'message', { id: 'm1', text: `I have ${CARD}`, context: { card: CARD } });
  await bare.replyTo('bare', 'm1');
  await errand.client.notify('bare', {
    id: 'n1',
    text: `Charged ${CARD}`,
    at: new Date(Date.now() + 500).toISOString(),
  });
  expect((await bare.replyTo('bare', 'n1')).text).toBe('Charged •••• 1881');

  const file = { name: 'card.txt', mediaType: 'text/plain', bytes: Buffer.from(`Card ${CARD}`) };
  await errand.client.send('bare', { text: 'Read it', attachments: [file] });
  await errand.store.prune({ now: Date.now() });
  const raw = hash('sha256', file.bytes).slice(0, 32);
  expect(await errand.store.attachments.get('bare', raw)).toBeUndefined();
  const kept = JSON.stringify([await errand.store.conversations.look('bare'), errand.model.requests]);
  expect([kept.includes('Card [card#1]'), leaks(kept, CARD)]).toEqual([true, false]);
});
