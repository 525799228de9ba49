// With no model, words for a `date-time` that have several readings.
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findValues, readValue } from '../../activities/language/values/index.js';
import { type Stage, stage } from '../support/index.js';

const moment = { type: 'string', format: 'date-time' };
const timeZone = 'Europe/Tallinn';
const payloads = ({ buttons = [] }) => buttons.map(({ payload }) => payload);
const tool = (name, description) => ({
  client: { name, description, parameters: { type: 'object', properties: { at: moment }, required: ['at'] } },
});

let errand: Stage;
beforeAll(async () => {
  errand = await stage({
    config: {
      model: null,
      timeZone,
      tools: [tool('setReminder', 'Set a reminder'), tool('reserveTable', 'Reserve a table')],
      overrides: { reserveTable: { choices: { at: "['2031-03-04T13:00:00Z', '2031-03-04T17:00:00Z']" } } },
    },
  });
});
afterAll(() => errand.stop());

it.each([
  ['5 March 2031 at 3', ['2031-03-05T03:00:00+02:00', '2031-03-05T15:00:00+02:00']],
  ['at 3pm on 4/3/2031', ['2031-03-04T15:00:00+02:00', '2031-04-03T15:00:00+03:00']],
  ['26 October 2031 at 3:30 am', ['2031-10-26T03:30:00+03:00', '2031-10-26T03:30:00+02:00']],
])('offers the readings of "%s", and takes the one that is pressed', async (words, readings) => {
  const chat = errand.chat();
  const question = await chat.say(`Set a reminder ${words}`);
  expect([question.pending, payloads(question).sort()]).toEqual([[], readings.toSorted()]);
  expect((await chat.say(readings[1])).pending).toMatchObject([{ args: { at: readings[1] } }]);
});

it('asks which Friday, in answer to a question too, and names the weekday', async () => {
  const chat = errand.chat();
  await chat.say('Set a reminder');
  const { buttons } = await chat.say('next Friday at 3pm');
  const friday = expect.stringMatching(/^Friday .*T15:00/);
  expect(buttons.map(({ title }) => title)).toEqual([friday, friday]);
});

it.each(['4 March 2031 at 3pm', '4 March 2031 at 3'])('finds "%s" among choices in another offset', async (words) => {
  const { pending } = await errand.chat().say(`Reserve a table ${words}`);
  expect(pending).toMatchObject([{ args: { at: '2031-03-04T13:00:00Z' } }]);
});

it('does not take a day for meant because the other has no choices', async () => {
  const question = await errand.chat().say('Reserve a table 4/3/2031 at 3pm');
  expect([question.pending, payloads(question)]).toEqual([[], ['2031-03-04T13:00:00Z']]);
});

it('offers only readings that have the weekday and the hour that were said, and that read back as themselves', () => {
  const nows = fc.integer({ min: Date.UTC(2031, 0), max: Date.UTC(2032, 0) });
  const weekdays = fc.constantFrom('Monday', 'Wednesday', 'Saturday');
  const property = fc.property(nows, weekdays, fc.integer({ min: 1, max: 12 }), (now, weekday, hour) => {
    const speaker = { now, timeZone, language: 'en' };
    const [{ hint }] = findValues(`next ${weekday} at ${hour}`, moment, speaker, { all: true });
    expect(hint.readings).toHaveLength(4);
    for (const reading of hint.readings) {
      expect(DateTime.fromISO(reading, { zone: timeZone, locale: 'en' }).toFormat('cccc h')).toBe(`${weekday} ${hour}`);
      expect(readValue(reading, moment, speaker)).toEqual({ value: reading });
    }
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
