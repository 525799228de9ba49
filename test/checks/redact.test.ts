import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactor } from '../../activities/checks/redact.js';

const redact = redactor(['email', 'phone', 'card', 'account']);

describe('redaction', () => {
  it.each([
    ['Write to mari.tamm+shop@example.co.uk.', 'Write to [email].'],
    ["('jüri@näide.ee') or <o'neil@example.com>", "('[email]') or <[email]>"],
    ['пишите на иван@пример.рф', 'пишите на [email]'],
    ['Pay with 4111 1111 1111 1111 12/27', 'Pay with [card] 12/27'],
    ['4111-1111-1111-1111, 4111111111111111 and 3782 822463 10005', '[card], [card] and [card]'],
    ['Until 2027 5555 5555 5555 4444 works', 'Until 2027 [card] works'],
    ['4111\u00a01111\u00a01111\u00a01111', '[card]'],
    ['My card number is 1234 5678 9012 3456', 'My card number is [card]'],
    ['To EE38 2200 2210 2014 5685 and soon', 'To [account] and soon'],
    ['gb82west12345698765432, DE89 3704 0044 0532 0130 00', '[account], [account]'],
    ['Account no. 12345678, счёт 40817810099910004312', 'Account no. [account], счёт [account]'],
    ['Ring +372 5123 4567 or +1 (415) 555-0132.', 'Ring [phone] or [phone].'],
    ['+37251234567 2027-01-15', '[phone] 2027-01-15'],
    ['+372 5123 4567 10:30', '[phone] 10:30'],
    ['(415) 555-0132, 415.555.0132, 020 7946 0958, 06 12 34 56 78', '[phone], [phone], [phone], [phone]'],
    ['8 (912) 345-67-89 или 5123 4567', '[phone] или [phone]'],
    ['Call me at 4155550132', 'Call me at [phone]'],
    ['**Phone:** 51234567', '**Phone:** [phone]'],
    ['{"phone": "51234567"}', '{"phone": "[phone]"}'],
    ['Minu telefoninumber on 51234567', 'Minu telefoninumber on [phone]'],
  ])('hides %s', (text, redacted) => expect(redact(text)).toBe(redacted));

  it.each([
    'Order A-1001 comes on 2027-01-15 at 10:30, or 15.01.2027, or 01/15/2027.',
    '2027-01-15T10:30:00+02:00 and 2027-01-15 10:30:00 +0200',
    'Order 1234567890, order #415-555-0132, ORD-415-555-0132, 112-3456789-1234567',
    'Order number 4111111111111111',
    'Parcel 1Z999AA10123456784, product 4006381333931, time 1798884000000',
    'Call on 2027-01-15, or call 15.01.2027',
    'Account 2027-01-15 is 1 234 567.89 EUR, up +12 345 678 €',
    'Host 192.168.100.200, version 1.20.3, pi 3.141592653589793, place 59.436962, 24.753574',
    '550e8400-e29b-41d4-a716-446655440000',
    'Buy 2@4.50 and ask @mari',
    'Years 2024 2025 2026 2027',
  ])('keeps %s', (text) => expect(redact(text)).toBe(text));

  it('hides only the kinds that it is asked to', () => {
    expect(redactor(['email'])('a@example.com, +372 5123 4567')).toBe('[email], +372 5123 4567');
  });

  it('keeps every date and time', () => {
    const dates = fc.date({ min: new Date('1950-01-01'), max: new Date('2099-12-31'), noInvalidDate: true });
    const property = fc.property(dates, fc.constantFrom('en-US', 'en-GB', 'et', 'ru', 'sv', 'nl'), (date, locale) => {
      const text = `Call on ${date.toLocaleString(locale)} (${date.toISOString()})`;
      expect(redact(text)).toBe(text);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it('hides a card among any words, and changes nothing else', () => {
    const words = fc.stringMatching(/^[a-zõäж ,.!😀]{0,30}$/u);
    const property = fc.property(words, words, fc.constantFrom(' ', '-', ''), (before, after, gap) => {
      const card = ['5555', '5555', '5555', '4444'].join(gap);
      expect(redact(`${before} with ${card} ${after}`)).toBe(`${before} with [card] ${after}`);
    });
    fc.assert(property, { seed: 7 });
  });
});
