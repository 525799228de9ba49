import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactor } from '../../activities/checks/redact.js';
import { findDetails } from '../../support/personal/find.js';

const KINDS = ['email', 'phone', 'card', 'account'];
const redact = redactor(KINDS);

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
    ['请发到zhang@example.com谢谢,或li.na@例子.中国', '请发到[email]谢谢,或[email]'],
    ['メールはｔａｒｏ＠ｅｘａｍｐｌｅ．ｊｐです', 'メールは[email]です'],
    ['ann@example.com.谢谢 用户@例子.广告 संपर्क@डाटामेल.भारत', '[email].谢谢 [email] [email]'],
    ['ann@\nexample.com or ann @ example.com', '[email] or [email]'],
    ['カードは４１１１ー１１１１ー１１１１ー１１１１です', 'カードは[card]です'],
    ['我的手机号是13800138000,账号:12345678', '我的手机号是[phone],账号:[account]'],
    ['090-1234-5678か138 0013 8000に', '[phone]か[phone]に'],
    ['Use 4111111111\n111111 12/27', 'Use [card] 12/27'],
    ['card 41 11 11 11 11 11 11 11 12 27', 'card [card] 12 27'],
    ['4111 1111 1111 1111\n003, 6212 3456 7890 1234 569', '[card]\n003, [card]'],
    ['4111\u200b1111\u00ad1111\u200e1111', '[card]'],
    ['+372 5123 4567\n12 Main Street', '[phone]\n12 Main Street'],
    ['1. Account 12345678\n2. Phone 51234567\n3. Done', '1. Account [account]\n2. Phone [phone]\n3. Done'],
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
    '订单号4111111111111111,电话5000000元,日期２０２７－０１－１５',
    'Bell\t500\t1200\nChain\t520\n1300',
    'Ask @mari.tamm',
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

describe('finding details', () => {
  const details = fc.constantFrom(
    { kind: 'card', groups: ['4111', '1111', '1111', '1111'] },
    { kind: 'card', groups: ['3782', '822463', '10005'] },
    { kind: 'account', groups: ['DE89', '3704', '0044', '0532', '0130', '00'] },
    { kind: 'phone', groups: ['+372', '5123', '4567'] },
    { kind: 'phone', groups: ['415', '555', '0132'] },
  );
  const scripts = fc.constantFrom('latn', 'fullwide', 'arab', 'arabext', 'deva', 'thai', 'mathmono', 'adlm');
  const gaps = fc.constantFrom(' ', '  ', '\t', '\n', '\r\n', ' \n  ', '\u3000', '\u2028', '-', ' - ', '–', '\u200f ');
  const sides = fc.constantFrom('', '请用', 'です', '입니다', 'ครับ', ', and  so, ', '😀\u200b', '\r\n');
  const inScript = (text, numberingSystem) =>
    text.replace(/\d/g, (digit) => Number(digit).toLocaleString('en', { numberingSystem }));

  it('gives the exact place and one value, in any digits, with any gaps, beside any words', () => {
    const written = fc.tuple(details, scripts, gaps, sides);
    const property = fc.property(fc.array(written, { maxLength: 4 }), sides, (list, first) => {
      let text = first;
      const expected = list.map(([{ kind, groups }, script, gap, after]) => {
        const start = text.length;
        const detail = inScript(groups.join(gap), script);
        text += `${detail}${after}。`;
        return { kind, start, end: start + detail.length, value: groups.join('') };
      });
      expect(findDetails(text, KINDS)).toEqual(expected);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it('gives an address without its spaces, and its domain in lower case', () => {
    expect(findDetails('致Ann１ @ Example.COM。', KINDS)).toEqual([
      { kind: 'email', start: 1, end: 19, value: 'Ann1@example.com' },
    ]);
  });

  it.each([' ', '1', '4 ', '٤\t', 'a.', '中', 'a@'])('finds a card after a megabyte of %j', (filler) => {
    const text = `${filler.repeat(2 ** 20 / filler.length)}; 4111111111111111`;
    expect(findDetails(text, KINDS).at(-1)).toMatchObject({ kind: 'card', end: text.length });
  });
});
