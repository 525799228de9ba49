import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { showerOf, showingStream } from '../../activities/private/show.js';
import { parseConfig } from '../../support/load-config.js';
import { Marker } from '../../support/personal/marker.js';
import { CARD, kinds, leaks, NATIONAL_ID, OTHER_CARD } from './support.js';

const configOf = (written) => parseConfig({ private: written }, '.', {});
const known = [{ position: 1, counts: { card: 1 }, lasting: false, values: { '[card#1]': CARD } }];
const marker = (batches = []) => new Marker(configOf({ ...kinds, phone: {} }).private, batches, () => false);

describe('marks', () => {
  it('gives a value one mark however it is written, and each kind its own numbers', () => {
    const text = `4012 8888 8888 1881, ４０１２-８８８８-８８８８-１８８１, ${OTHER_CARD} and ${NATIONAL_ID} of ann@Example.com`;
    expect(marker().text(text)).toBe('[card#1], [card#1], [card#2] and [nationalId#1] of [email#1]');
  });

  it('takes the number from a mark that someone typed', () => {
    expect(marker(known).text('Use [card#1], see [ticket#1]')).toBe('Use [card], see [ticket#1]');
  });

  it('never reuses the number of an erased value', () => {
    expect(marker([{ ...known[0], values: {} }]).text(OTHER_CARD)).toBe('[card#2]');
  });

  it('finds a known value where no detector would', () => {
    expect(marker(known).text(`order ${CARD}, tx_00${CARD}99`)).toBe('order [card#1], tx_00[card#1]99');
  });

  it('reads a key as a label, and keeps JSON valid and its other numbers exact', () => {
    const body = `{"phoneNumber":"5551234","pan":${CARD},"ann@example.com":"a\\n${OTHER_CARD}","n":12345678901234567890123}`;
    expect(marker().body(body)).toBe(
      '{"phoneNumber":"[phone#1]","pan":"[card#1]","[email#1]":"a\\n[card#2]","n":12345678901234567890123}',
    );
  });

  it("reads the JSON at the end of a failure's detail", () => {
    expect(marker().body(`HTTP 400: {"error":"Declined:\\n${CARD}"}`)).toBe(
      'HTTP 400: {"error":"Declined:\\n[card#1]"}',
    );
  });

  it('leaves no card in any JSON, and all else as it was', () => {
    const holds = fc.property(fc.jsonValue({ maxDepth: 3 }), fc.string(), fc.string(), (other, before, after) => {
      const marked = JSON.parse(marker(known).body(JSON.stringify([other, `${before} ${CARD} ${after}`])));
      expect(leaks(JSON.stringify(marked), CARD)).toBe(false);
      if (!/\d{6}|@/.test(JSON.stringify(other))) expect(JSON.stringify(marked[0])).toBe(JSON.stringify(other));
    });
    fc.assert(holds, { seed: 1 });
  });

  it('streams what the reply will say, wherever the deltas divide', () => {
    const show = showerOf(
      ['card', 'nationalId'],
      new Map([
        ['[card#1]', CARD],
        ['[nationalId#1]', NATIONAL_ID],
      ]),
    );
    const text = 'A [link], [card#1] and [nationalId#1], not [card#7].';
    const holds = fc.property(fc.array(fc.nat(text.length)), (cuts) => {
      const deltas = [];
      const stream = showingStream({ text: (delta) => deltas.push(delta), reset() {} }, show);
      const ends = [...cuts.sort((a, b) => a - b), text.length];
      for (const [at, end] of ends.entries()) stream.text(text.slice(ends[at - 1] ?? 0, end));
      expect(deltas.join('')).toBe('A [link], •••• 1881 and [nationalId#1], not [card#7].');
    });
    fc.assert(holds, { seed: 1 });
  });
});

it.each([
  [{ passport: {} }, /needs a pattern/],
  [{ 'id card': { pattern: 'x' } }, /must be named/],
  [{ card: { to: ['saveCard'] } }, /a tool and its parameter/],
])('refuses %j', (written, message) => expect(() => configOf(written)).toThrow(message));
