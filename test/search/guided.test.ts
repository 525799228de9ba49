import { DateTime } from 'luxon';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Stage, stage } from '../support/index.js';
import { stageWorkshop } from '../support/workshop.js';

const titles = ({ buttons = [] }) => buttons.map(({ title }) => title);

describe('the workshop', () => {
  let errand: Stage;
  beforeAll(async () => {
    errand = await stageWorkshop();
  });
  afterAll(() => errand.stop());

  const WASH = { service: 'wash', date: '2031-03-05', time: '10:30' };
  async function confirming() {
    const chat = errand.chat();
    expect((await chat.say('Book a wash on 5 March 2031 at 10:30')).pending[0]?.args).toEqual(WASH);
    return chat;
  }

  it.each([
    ['My bike has a flat tyre', 'bookVisit'],
    ['bok a wash', 'bookVisit'],
    ['Mul on rehv katki', 'bookVisit'],
    ['Broneeri aeg', 'bookVisit'],
    ['where are you?', 'getOpeningHours'],
    ['how mcuh is a tune-up', 'listPrices'],
    ['Сколько стоят тормоза?', 'listPrices'],
    ['I left my bike with you, is it done yet?', 'trackRepair'],
  ])('knows "%s" by its examples', async (text, tool) => {
    const chat = errand.chat();
    const { calls } = await chat.say(text);
    expect([...calls, ...(await chat.state()).tasks].map(({ tool }) => tool)).toEqual([tool]);
  });

  it.each([
    ['can i come and collect r1042', 'trackRepair'],
    ['cancle my booking', 'cancelBooking'],
  ])('takes "%s" for one request', async (text, tool) => {
    const chat = errand.chat();
    const { calls } = await chat.say(text);
    expect([...calls, ...(await chat.state()).tasks].map(({ tool }) => tool)).toEqual([tool]);
  });

  it.each([
    'how long does it take?',
    'Sorry, what happens if I cancel my booking?',
    'I need the bike tomorrow. Is R-1042 finished?',
  ])('starts no write for "%s", which only asks', async (text) => {
    const chat = errand.chat();
    const { pending } = await chat.say(text);
    const open = [...pending, ...(await chat.state()).tasks].map(({ tool }) => tool);
    expect(open.filter((tool) => /book|cancel/.test(tool))).toEqual([]);
  });

  it('looks nothing up for a code whose sentence may ask for something else', async () => {
    expect((await errand.chat().say('заболел, хочу отменить визит. номер R-1041')).calls).toEqual([]);
  });

  it.each(['Reschedule', 'Move it to Friday', 'Перенести запись'])('offers both tools that list "%s"', async (text) => {
    const reply = await errand.chat().say(text);
    expect([reply.kind, reply.missing, titles(reply).length]).toEqual(['question', [], 6]);
  });

  it.each(['Book a wash 10:30 on 5 March 2031', 'Запишите на мойку на 5 марта 2031 на 10:30'])(
    'reads both the day and the time in "%s"',
    async (text) => {
      expect((await errand.chat().say(text)).pending).toMatchObject([{ args: WASH }]);
    },
  );

  it.each([
    ['9 is fine', '09:00'],
    ['15.30 works', '15:30'],
    ['9 bikes in all', undefined],
    ['9 or 13', undefined],
    ['9, no wait', undefined],
  ])('reads the number in "%s" as an hour only if it is one', async (text, time) => {
    const chat = errand.chat();
    await chat.say('Book a wash on 5 March 2031');
    expect((await chat.say(text)).pending[0]?.args.time).toBe(time);
  });

  it('asks which day a side question means, while the booking lacks its day too', async () => {
    const chat = errand.chat();
    await chat.say('Book a wash');
    const { buttons } = await chat.say('Which times are free next Friday?');
    expect(buttons.map(({ payload }) => DateTime.fromISO(payload).weekday)).toEqual([5, 5]);
  });

  it('offers tools where it is unsure, and gives the values to the one that is chosen', async () => {
    const chat = errand.chat();
    const unsure = await chat.say('5 March 2031');
    expect(unsure).toMatchObject({ kind: 'question', calls: [], missing: [] });
    expect(titles(unsure).slice(0, 2)).toEqual(['Find the free times on a day', 'Book a visit']);
    await chat.say(unsure.buttons[1].payload);
    expect((await chat.state()).tasks).toMatchObject([{ tool: 'bookVisit', collectedParams: { date: '2031-03-05' } }]);
  });

  it('offers every tool for a message out of scope, and starts none', async () => {
    const chat = errand.chat();
    const reply = await chat.say('Who won the football on 5 March 2031?');
    expect(reply).toMatchObject({ kind: 'question', calls: [], missing: [] });
    expect(titles(reply)).toHaveLength(6);
    expect((await chat.say('Book a visit')).text).toContain('won the football');
  });

  it('keeps the values of a request in unknown words for the tool that is chosen', async () => {
    const chat = errand.chat();
    await chat.say('Можно заскочить 5 марта 2031 в 13:00?');
    await chat.say('Записаться');
    expect((await chat.state()).tasks[0].collectedParams).toEqual({ date: '2031-03-05', time: '13:00' });
  });

  it.each(['forget it', 'never mind', 'unusta ära', 'неважно'])('starts nothing on "%s"', async (text) => {
    expect(await errand.chat().say(text)).toMatchObject({ kind: 'fallback', calls: [], missing: [] });
  });

  it.each(['cancel that', 'tühista', 'отмени'])('takes "%s" for the tool, with nothing open', async (text) => {
    expect((await errand.chat().say(text)).missing).toEqual(['ticket']);
  });

  it('serves a second request, or else names it', async () => {
    const both = await errand.chat().say('Is R-1042 ready? I need a wash too');
    expect(both).toMatchObject({ calls: [{ tool: 'trackRepair' }], missing: ['date', 'time'] });
    const chat = errand.chat();
    await chat.say('Is R-1042 ready? I want the brakes looked at');
    expect((await chat.say('Check the status of a repair')).text).toContain('“I want the brakes looked at”');
  });

  it('takes a request to cancel another booking for that, while one waits', async () => {
    const chat = await confirming();
    await chat.say('I also need to cancel my booking on Monday');
    expect(await chat.state()).toMatchObject({ tasks: [{ tool: 'cancelBooking' }], pending: [{ args: WASH }] });
  });

  it.each(['I bought it many years ago', 'купил его много лет назад'])('reads no day in "%s"', async (story) => {
    const { pending } = await errand.chat().say(`Book a wash on 5 March 2031 at 10:30, ${story}`);
    expect(pending).toMatchObject([{ args: WASH }]);
  });

  it('takes "past Friday" for a day gone by, except after a verb of motion', async () => {
    expect((await errand.chat().say('Book a wash the past Friday')).text).toContain('passed');
    expect((await errand.chat().say('Book a wash, I will drop past Friday')).text).not.toContain('passed');
  });

  it('names a repeated remark once, and the end of a long message that it did not read', async () => {
    const chat = errand.chat();
    await chat.say(`Book a wash${', the frame is carbon'.repeat(60)}`);
    const { text } = await chat.say('Book a visit');
    const named = [...text.matchAll(/“(.*?)”/g)].map(([, words]) => words);
    expect(named).toEqual([...new Set(named)]);
    expect(named.at(-1)).toMatch(/carbon, the frame.*…$/);
  });

  it.each(['Is my pizza ready?', 'How much is a kilo of bananas?', 'Book a flight to Lisbon'])(
    'only offers tools for "%s", which is built like an example',
    async (text) => {
      expect(await errand.chat().say(text)).toMatchObject({ kind: 'question', calls: [], missing: [] });
    },
  );

  it('takes a code after a comma for the value of the request before it', async () => {
    const { calls, pending } = await errand.chat().say('cancel my booking, R-1042');
    expect([calls, pending]).toMatchObject([[], [{ tool: 'cancelBooking', args: { ticket: 'R-1042' } }]]);
  });

  it('reads a choice with a slip in it as a request', async () => {
    const chat = errand.chat();
    await chat.say('I have a punture');
    expect((await chat.state()).tasks).toMatchObject([{ tool: 'bookVisit' }]);
  });

  it.each([
    ['how about 20 March 2031', { date: '2031-03-20' }],
    ['push it to 20 March 2031', { date: '2031-03-20' }],
    ['мне было бы удобно в 13:00', { time: '13:00' }],
    ['drop the wash, make it the brakes', {}],
  ])('stays with the booking on "%s"', async (text, changed) => {
    const chat = await confirming();
    const { pending } = await chat.say(text);
    const open = [...pending, ...(await chat.state()).tasks];
    expect(open).toMatchObject([{ tool: 'bookVisit', args: changed }]);
  });

  it.each(['Did you wash my bike?', 'Have you replaced the brakes?', 'Вы починили тормоза?'])(
    'starts no write for "%s", which asks what has been done',
    async (text) => {
      const chat = errand.chat();
      expect((await chat.say(text)).kind).toBe('question');
      expect((await chat.state()).tasks).not.toMatchObject([{ tool: 'bookVisit' }]);
    },
  );

  it.each(['My bike veers sharply leftwards downhill', 'Heard anything whatsoever regarding R-1041?'])(
    'does not refuse "%s", which is on its topic',
    async (text) => {
      const reply = await errand.chat().say(text);
      expect([reply.kind, titles(reply).length]).toEqual(['question', 6]);
    },
  );

  it.each([
    ['before 13:00', ['09:00', '10:30']],
    ['after 2', ['15:30']],
    ['after 10:45', ['13:00', '15:30']],
    ['до 10:30', ['09:00']],
  ])('takes "%s" for a part of the day', async (text, times) => {
    const reply = await (await confirming()).say(text);
    expect([reply.pending, titles(reply)]).toEqual([[], times]);
  });

  it('takes the value that follows one which is refused', async () => {
    const chat = errand.chat();
    await chat.say('Broneeri pesu 5. märtsil 2031 kell 10:30');
    const { pending } = await chat.say('mitte 5. märtsil 2031 vaid 6. märtsil 2031');
    expect(pending).toMatchObject([{ args: { ...WASH, date: '2031-03-06' } }]);
  });

  it('does not count "a day later" from today', async () => {
    expect(await (await confirming()).say('a day later')).toMatchObject({
      calls: [],
      pending: [{ args: WASH }],
      text: expect.stringContaining('“a day later”'),
    });
  });

  it('takes a time with two readings after one that was refused', async () => {
    const chat = errand.chat();
    await chat.say('Book a wash on 5 March 2031 at 11:15');
    expect((await chat.say('half past ten')).pending).toMatchObject([{ args: WASH }]);
  });

  it('says that a time was taken while its confirmation waited, and takes another', async () => {
    const [slow, quick] = [errand.chat(), errand.chat()];
    for (const chat of [slow, quick]) await chat.say('Book a wash on 9 May 2031 at 13:00');
    await quick.say('yes');
    expect((await slow.say('yes')).text).toContain('no longer available');
    expect((await slow.say('15:30')).pending).toMatchObject([{ args: { date: '2031-05-09', time: '15:30' } }]);
  });

  it('asks which Friday, and then offers the times of its afternoon', async () => {
    const chat = errand.chat();
    const { buttons } = await chat.say('Book a wash next Friday afternoon');
    expect(buttons.map(({ payload }) => DateTime.fromISO(payload).weekday)).toEqual([5, 5]);
    expect((await chat.state()).tasks[0].collectedParams).toEqual({ service: 'wash' });
    expect(titles(await chat.say(buttons[1].payload))).toEqual(['13:00', '15:30']);
    expect((await chat.say('the second one')).pending[0].args).toMatchObject({
      date: buttons[1].payload,
      time: '15:30',
    });
  });

  it.each([
    "I can't come on 6 March 2031",
    '6 March 2031 is no good',
    'I have a dentist on 6 March 2031',
    'how much are the brakes?',
    'do you do brakes?',
    'I will do the brakes later',
    'I still work on 6 March 2031',
    'I am at work all day 6 March 2031',
    'Sorry, I fixed the brakes myself',
    'The brakes are fine',
    'I have a shift on 6 March 2031',
    'not 9',
    "don't change the day",
    '6 March 2031 is out',
    '6 марта 2031 не могу',
  ])('changes nothing on "%s"', async (text) => {
    const chat = await confirming();
    expect((await chat.say(text)).pending).toMatchObject([{ tool: 'bookVisit', args: WASH }]);
    expect((await chat.state()).tasks).toEqual([]);
  });

  it.each([
    ['can I change the day?', 'date'],
    ["I can't come on 5 March 2031", 'date'],
    ['another time, please', 'time'],
    ['muuda teenust', 'service'],
  ])('asks again on "%s"', async (text, name) => {
    const chat = await confirming();
    expect(await chat.say(text)).toMatchObject({ kind: 'question', missing: [name], pending: [] });
    expect((await chat.state()).tasks[0].collectedParams).toEqual({ ...WASH, [name]: undefined });
  });

  it('names what it did not use', async () => {
    const chat = errand.chat();
    expect((await chat.say('Which times are free on 5 March 2031 at 14:00?')).text).toContain('“at 14:00”');
    expect((await chat.say('Book a wash, the frame is carbon')).text).toContain('“the frame is carbon”');
    expect((await errand.chat().say('Book a wash before Friday')).text).toContain('“before Friday”');
    expect((await chat.say('purple')).text).toMatch(/could not use “purple”.*never mind.*day of the visit/s);
  });

  it('lets a new request take the place of a question', async () => {
    const chat = errand.chat();
    await chat.say('Is my bike ready?');
    expect(await chat.say('My bike has a flat tyre')).toMatchObject({
      missing: ['date', 'time'],
      text: expect.stringContaining('set this aside'),
    });
  });

  it('refuses a day that has passed before it offers times, and takes another', async () => {
    const chat = errand.chat();
    const refusal = await chat.say('Хочу записаться на мойку 5 марта 2020');
    expect(refusal).toMatchObject({ calls: [{ status: 'denied' }], text: expect.stringContaining('уже прошёл') });
    expect(await chat.say('5 марта 2031')).toMatchObject({ missing: ['time'] });
  });

  it('takes "it" for the booking just made, and only offers that without the word', async () => {
    const chat = errand.chat();
    await chat.say('Soovin broneerida pesu 1. aprillil 2031 kell 9');
    const [ticket] = (await chat.say('jah')).text.match(/Broneeritud.*(R-\d+)/).slice(1);
    expect(titles(await chat.say('Tühista broneering'))).toEqual([ticket]);
    await chat.say('las jääb');
    expect((await chat.say('tühista see')).pending).toMatchObject([{ tool: 'cancelBooking', args: { ticket } }]);
  });
});

describe('writes that nobody confirms', () => {
  const id = { type: 'string', pattern: '^[A-Z]{1,3}-[0-9]{2,4}$' };
  const tool = (name, description, properties = {}) => ({
    client: { name, description, parameters: { type: 'object', properties, required: Object.keys(properties) } },
  });
  let errand: Stage;
  beforeAll(async () => {
    errand = await stage({
      config: {
        model: null,
        tools: [tool('blockCard', 'Block the card'), tool('cancelOrder', 'Cancel an order', { id })],
        overrides: {
          blockCard: { confirm: 'none', examples: ['Block my card', 'Freeze my card', "I can't find my card"] },
          cancelOrder: { confirm: 'none' },
        },
      },
    });
  });
  afterAll(() => errand.stop());

  it.each(['Block my card', "I can't find my card", 'Cancel order AB-1001'])('start on "%s"', async (text) => {
    expect((await errand.chat().say(text)).pending).toHaveLength(1);
  });

  it.each([
    'Unblock my card',
    'my card',
    "I can't find my card, but don't block my card",
    'Cancel order of the S24',
    'Cancel order ID 1001',
  ])('do not start on "%s"', async (text) => {
    expect(await errand.chat().say(text)).toMatchObject({ kind: 'question', pending: [], calls: [] });
  });
});

describe('an amount with two readings', () => {
  const amount = { type: 'number' };
  const tool = (name, description, required) => ({
    client: { name, description, parameters: { type: 'object', properties: { amount }, required } },
  });
  let errand: Stage;
  beforeAll(async () => {
    errand = await stage({
      config: {
        model: null,
        tools: [tool('sendMoney', 'Send money', ['amount']), tool('leaveTip', 'Leave a tip', [])],
      },
    });
  });
  afterAll(() => errand.stop());

  it.each(['Send money, 1.500', 'Leave a tip, amount 1.500'])('is a choice in "%s"', async (text) => {
    const chat = errand.chat();
    const question = await chat.say(text);
    expect([question.pending, titles(question)]).toEqual([[], ['1.5', '1500']]);
    expect((await chat.say(question.buttons[0].payload)).pending[0].args).toEqual({ amount: 1.5 });
  });
});
