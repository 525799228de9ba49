import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, it } from 'vitest';
import { findValues, readValue } from '../../activities/language/values/index.js';

// A Wednesday, and already Thursday in Tallinn.
const now = Date.parse('2031-02-12T22:30:00Z');
const seeded = { seed: 7, numRuns: 200 };
const schemas = {
  date: { type: 'string', format: 'date' },
  time: { type: 'string', format: 'time' },
  moment: { type: 'string', format: 'date-time' },
  number: { type: 'number' },
  integer: { type: 'integer', maximum: 20 },
  boolean: { type: 'boolean' },
  email: { type: 'string', format: 'email' },
  choice: { type: 'string', enum: ['express', 'NEXT_DAY', 'IN', 'Acme Inc.'] },
  order: { type: 'string', pattern: '^[A-Z]-\\d{4}$' },
  country: { type: 'string', pattern: '^[A-Z]{2}$' },
  anything: { type: 'string', pattern: '^.+$' },
  text: { type: 'string' },
  optionalDate: { anyOf: [{ type: 'string', format: 'date' }, { type: 'null' }] },
  numbers: { type: 'array', items: { type: 'integer' } },
};
const read = (kind, text, language = 'en', timeZone = 'UTC') =>
  readValue(text, schemas[kind], { now, timeZone, language })?.value;

describe('a text that is wholly one value', () => {
  it.each(
    [
      ['date', '2031-03-05', '2031-03-05'],
      ['date', 'the fifth of March, 2031.', '2031-03-05'],
      ['date', 'March 5th please', '2031-03-05'],
      ['date', '21/04/2031', '2031-04-21'],
      ['date', '4/4/2031', '2031-04-04'],
      ['date', 'the day after tomorrow', '2031-02-14'],
      ['date', 'in two weeks', '2031-02-26'],
      ['date', 'on Friday', '2031-02-14'],
      ['date', 'Tuesday next week', '2031-02-18'],
      ['date', 'Easter 2031', '2031-04-13'],
      ['date', "New Year's Eve 2031", '2031-12-31'],
      ['date', '5. märtsil 2031', '2031-03-05', 'et'],
      ['date', '5.03.2031', '2031-03-05', 'et'],
      ['date', 'ülehomme', '2031-02-14', 'et'],
      ['date', 'kahe nädala pärast', '2031-02-26', 'et'],
      ['date', 'двадцать пятого марта 2031 года', '2031-03-25', 'ru'],
      ['date', '5-го марта 2031 г.', '2031-03-05', 'ru'],
      ['date', 'через неделю', '2031-02-19', 'ru'],
      ['date', 'в пятницу', '2031-02-14', 'ru'],
      ['date', 'во вторник на следующей неделе', '2031-02-18', 'ru'],
      ['optionalDate', 'today', '2031-02-12'],
      ['time', '14:30', '14:30:00'],
      ['time', '12 a.m.', '00:00:00'],
      ['time', 'half past seven in the evening', '19:30:00'],
      ['time', 'noon', '12:00:00'],
      ['time', 'kell 9.15', '09:15:00', 'et'],
      ['time', 'в 3 часа дня', '15:00:00', 'ru'],
      ['moment', 'tomorrow at 3pm', '2031-02-13T15:00:00Z'],
      ['moment', '2031-03-05T10:00+02:00', '2031-03-05T10:00:00+02:00'],
      ['moment', '2031-03-05T09:00', '2031-03-05T09:00:00Z'],
      ['moment', 'homme kell 7 õhtul', '2031-02-13T19:00:00Z', 'et'],
      ['moment', 'через полчаса', '2031-02-12T23:00:00Z', 'ru'],
      ['number', '0', 0],
      ['number', '-1,234.5', -1234.5],
      ['number', 'two and a half', 2.5],
      ['number', '1.1k', 1100],
      ['number', '1 234,5', 1234.5, 'et'],
      ['integer', 'kakskümmend viis', 25, 'et'],
      ['integer', 'две тысячи сто сорок один', 2141, 'ru'],
      ['integer', 'the twenty-first', 21],
      ['integer', '9007199254740993', '9007199254740993'],
      ['number', '1405894322.002700', '1405894322.002700'],
      ['number', '1405894322.002701', 1405894322.002701],
      ['numbers', '3', [3]],
      ['boolean', 'Yes, please!', true],
      ['boolean', 'false', false],
      ['boolean', 'ei, aitäh', false, 'et'],
      ['email', 'Mari.Maasikas@example.com.', 'Mari.Maasikas@example.com'],
      ['choice', 'Next day', 'NEXT_DAY'],
      ['choice', 'Acme Inc.', 'Acme Inc.'],
      ['order', 'a-1001', 'A-1001'],
      ['country', 'EE', 'EE'],
    ].map(([kind, text, value, language]) => ({ kind, text, value, language })),
  )('reads the $kind $text', ({ kind, text, value, language }) => {
    expect(read(kind, text, language)).toEqual(value);
  });

  it.each([
    ['date', ['3-7-2031', '5.03.2031', 'next Friday', 'not tomorrow', 'tomorrow?', 'Wednesday', '2031-02-30', 'March']],
    [
      'date',
      ['March 2031', '5 January', 'the 5th', '2031', 'Monday 2031-03-05', 'next week', 'today or tomorrow', '1/2/03'],
    ],
    ['time', ['7', 'at 7', '7:30', '13am', '25:00', '14.30', 'not 14:30']],
    ['moment', ['tomorrow', 'tomorrow at 7', 'tonight at 1', 'tomorrow at midnight', 'in two days']],
    ['number', ['1.234', '1,5', '10m', '1-2', 'two three', '20 5', '5?', 'about 5', '10²', 'a third', '007', '', 'a']],
    ['number', ['two hundred three hundred', '0.1234567890123456789', '1e3', 'a million and a half']],
    ['integer', ['2.5']],
    ['boolean', ['yes?', 'yes...', 'yes, but later', 'yes no', 'да нет', 'no problem', 'please', 'maybe']],
    ['choice', ['not express', 'expressly']],
    ['order', ['order A-1001', 'A-10011']],
    ['country', ['hi', 'OK']],
    ['anything', ['hello', 'HELP', 'make it 5']],
    ['text', ['bell', '5']],
  ])('never guesses a %s from %j', (kind, texts) => {
    expect(texts.filter((text) => read(kind, text) !== undefined)).toEqual([]);
  });

  it("counts days and hours in the speaker's zone", () => {
    expect(read('date', 'tomorrow', 'en', 'Europe/Tallinn')).toBe('2031-02-14');
    expect(read('moment', '1 July 2031 14:00', 'en', 'Europe/Tallinn')).toBe('2031-07-01T14:00:00+03:00');
  });

  it('reads no time that daylight saving skips or repeats', () => {
    expect(read('moment', '2031-03-30 03:30', 'en', 'Europe/Tallinn')).toBeUndefined();
    expect(read('moment', '2031-10-26 03:30', 'en', 'Europe/Tallinn')).toBeUndefined();
    expect(read('moment', '2031-10-26 04:30', 'en', 'Europe/Tallinn')).toBe('2031-10-26T04:30:00+02:00');
  });

  it('reads back any date that Intl writes out in its three languages', () => {
    const days = fc.integer({ min: -20_000, max: 40_000 }).map((day) => DateTime.utc(1970).plus({ days: day }));
    fc.assert(
      fc.property(
        days,
        fc.constantFrom('en-US', 'en-GB', 'et', 'ru'),
        fc.constantFrom('long', 'full'),
        (day, language, dateStyle) => {
          const text = new Intl.DateTimeFormat(language, { dateStyle, timeZone: 'UTC' }).format(day.toMillis());
          expect(read('date', text, language)).toBe(day.toISODate());
        },
      ),
      seeded,
    );
  });

  it('reads back any price that Intl writes', () => {
    fc.assert(
      fc.property(fc.integer(), fc.constantFrom('en', 'et', 'ru'), (cents, language) => {
        const text = (cents / 100).toLocaleString(language, { minimumFractionDigits: 2 });
        expect(read('number', text, language)).toBe(cents / 100);
      }),
      seeded,
    );
  });

  it('never throws, and finds only what it would read alone', () => {
    const words =
      '5 31 9999 0 March next last week in ago at pm day from friday the , - : twenty hundred easter constructor #7';
    const sentence = fc.array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...words.split(' ')) }, fc.string()), {
      maxLength: 7,
    });
    fc.assert(
      fc.property(sentence, fc.constantFrom(...Object.keys(schemas)), (parts, kind) => {
        const text = parts.join(' ');
        for (const { value, start, end } of findValues(text, schemas[kind], { now, timeZone: 'UTC', language: 'en' })) {
          expect(read(kind, text.slice(start, end))).toEqual(value);
        }
      }),
      { ...seeded, numRuns: 1000 },
    );
  });
});

describe('words with several readings', () => {
  const hintsIn = (kind, text, language = 'en') =>
    findValues(text, schemas[kind], { now, timeZone: 'UTC', language }, { all: true }).flatMap(
      ({ hint }) => hint ?? [],
    );

  it.each([
    ['date', 'next Friday', ['2031-02-14', '2031-02-21']],
    ['date', 'в следующую пятницу', ['2031-02-14', '2031-02-21']],
    ['date', 'Wednesday', ['2031-02-12', '2031-02-19']],
    ['date', '3-7-2031', ['2031-07-03', '2031-03-07']],
    ['date', 'the 5th', ['2031-03-05']],
    ['date', '5 January', ['2031-01-05', '2032-01-05']],
    ['date', 'this weekend', ['2031-02-15', '2031-02-16']],
    ['time', 'at 7', ['07:00:00', '19:00:00']],
    ['number', '1.500', [1.5, 1500]],
    ['number', '1 500,50', [1500.5]],
    ['integer', '1.500', [1500]],
  ])('gives each %s that "%s" may mean', (kind, said, readings) => {
    expect(hintsIn(kind, said)).toEqual([{ said, readings }]);
  });

  it('takes a part of the day for its hours, but not in a greeting', () => {
    expect(hintsIn('time', 'Good morning, is Friday afternoon free?')).toEqual([
      { said: 'afternoon', hours: [12, 18] },
    ]);
  });

  it('gives only readings that are read back as themselves', () => {
    const words =
      '5 31 0 12.5 1.500 3/4 31/31/31 5th March next last this week weekend at friday the : , morning'.split(' ');
    const sentence = fc.array(fc.constantFrom(...words), { maxLength: 5 });
    fc.assert(
      fc.property(sentence, fc.constantFrom('date', 'time', 'number'), (parts, kind) => {
        for (const { readings = [] } of hintsIn(kind, parts.join(' ')))
          for (const reading of readings) expect(read(kind, String(reading))).toEqual(reading);
      }),
      seeded,
    );
  });
});

describe('values inside a sentence', () => {
  it.each([
    ['date', 'Holidays from 2031-01-01 to 2031-12-31, please', ['2031-01-01', '2031-12-31']],
    ['date', 'Not tomorrow, but on 5 March 2031.', ['2031-03-05']],
    ['date', 'Is next Friday free, or Friday 3-7-2031?', []],
    ['date', 'It was 5 March last year', ['2030-03-05']],
    ['date', 'I sat there on Friday 13 May', []],
    ['integer', 'First, which one? Send three on March 5, 2031 at 4 pm', [3]],
    ['number', 'It weighs 1.234 or 2.5 kilos', [2.5]],
    ['number', 'Send 1 500,50 or 3 millions, or else 2 500', [2500]],
    ['time', 'Either 10:30 tonight, 11:00 EST or 14:15', ['14:15:00']],
    ['order', 'Where is (a-1001)?', ['A-1001']],
    ['choice', 'Is it in time with next day, not express?', ['NEXT_DAY']],
    ['boolean', 'Yes, and no onions', [true]],
    ['email', 'Write to mari@example.com.', ['mari@example.com']],
  ])('finds each %s in "%s"', (kind, text, values) => {
    const found = findValues(text, schemas[kind], { now, timeZone: 'UTC', language: 'en' });
    expect(found.map(({ value }) => value)).toEqual(values);
  });
});
