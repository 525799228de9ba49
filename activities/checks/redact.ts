// Finds personal details by their shape, check digits or label. A bare run of digits stays: it is as likely an order
// number. Every repetition is bounded, so the time grows with the text and no faster.
import type { PersonalKind } from '../../protocol/config/checks.js';

interface Finder {
  pattern: RegExp;
  /** How many characters of a match are the real thing, 0 for none. */
  extent(match: string): number;
}

const { raw } = String;
const GAP = raw`[\p{Zs}.\p{Pd}]`;
/** Not the tail of a word, a code such as `A-1001`, or a decimal number. */
const START = raw`(?<![\p{L}\d]|[A-Z\d]-|\d\.)`;
const END = raw`(?![\p{L}\d]|\.\d)`;
/** Not the start of a date, a time or an amount. */
const NUMBER_END = raw`${END}(?![\-/:]\d|\p{Zs}?(?:\p{Sc}|eur|usd|%))`;
const DATE = raw`(?:\d{4}-[01]\d-[0-3]\d|[0-3]?\d[.\-][0-3]?\d[.\-](?:19|20)\d\d)(?!\d)`;
const LOOSE_DIGITS = raw`\d(?:[\p{Zs}.\p{Pd}\(\)]{0,2}(?!${DATE})\d){5,14}`;

/** One of `words`, with at most the likes of "number is" between it and the digits. */
const labelled = (words: string) =>
  raw`(?<!\p{L})(?:${words})(?:[\s:#№.=*"']{1,6}(?:number|num|no|nr|is|me|us|at|on|to|номер|по)){0,3}[\s:#№.=*"'—–]{0,6}`;
const REFERENCE = labelled(raw`order|invoice|tracking|reference|ref|ticket|tellimus\p{L}{0,8}|arve|заказ\p{L}{0,2}`);
const PHONE = labelled(
  raw`(?:tele)?phone|tel|mobile|cell|fax|call|whatsapp|my number|telefon\p{L}{0,8}|mobiil\p{L}{0,8}|helista\p{L}{0,2}|тел|телефон\p{L}{0,2}|мой номер`,
);
const ACCOUNT = labelled(raw`account|acct|iban|(?:panga|arveldus)?konto\p{L}{0,6}|сч[её]т\p{L}{0,2}`);
const CARD = labelled(raw`card|visa|mastercard|amex|\p{L}{0,8}kaar[td]\p{L}{0,7}|карт\p{L}`);
const NO_REFERENCE = `(?<!${REFERENCE})`;

const digitsOf = (text: string) => text.replace(/\D/g, '');

function passesLuhn(card: string): boolean {
  const weighted = [...digitsOf(card)].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function isIban(text: string): boolean {
  const iban = text.replace(/[^a-z\d]/gi, '');
  const digits = [...iban.slice(4), ...iban.slice(0, 4)].map((character) => Number.parseInt(character, 36)).join('');
  return iban.length >= 15 && digitsOf(iban).length >= 10 && BigInt(digits) % 97n === 1n;
}

/** A match may have run on into the next words, so its groups are dropped until the check digits agree. */
function ibanExtent(match: string): number {
  const ends = [...match.matchAll(/[a-z\d]+/gi)].map((group) => group.index + group[0].length);
  return ends.findLast((end) => isIban(match.slice(0, end))) ?? 0;
}

const finder = (source: string, accepts = (_match: string) => true): Finder => ({
  pattern: new RegExp(source, 'giu'),
  extent: (match) => (accepts(match) ? match.length : 0),
});
/** The look-ahead comes first because it is cheap, and spares most positions the search for a label. */
const number = (before: string, digits: string, accepts?: (match: string) => boolean) =>
  finder(raw`(?=[\d+\(])${before}(?:${digits})`, accepts);

// In this order: an IBAN may hold what looks like a card, and a card what looks like a phone number.
const finders = (): Record<PersonalKind, Finder[]> => ({
  email: [finder(raw`(?<![\p{L}\d])[\p{L}\d][\p{L}\d._%+'\-]{0,63}@(?:[\p{L}\d\-]{1,63}\.){1,8}\p{L}{2,24}`)],
  account: [
    { ...finder(raw`${START}[A-Z]{2}\d\d(?:[\p{Zs}\-]?[A-Z\d]){11,30}${END}`), extent: ibanExtent },
    number(`(?<=${ACCOUNT})`, raw`(?!${DATE})\d(?:[\p{Zs}\-]?(?!${DATE})\d){6,23}${NUMBER_END}`),
  ],
  card: [
    number(START, raw`[2-6]\d{3}(?:${GAP}\d{4}){3}${GAP}\d{3}${END}`, passesLuhn),
    number(START, raw`(?:[2-6]\d{3}(?:${GAP}\d{4}){3}|3\d{3}${GAP}\d{6}${GAP}\d{4,5})${END}`, passesLuhn),
    number(START + NO_REFERENCE, raw`[2-6]\d{13,18}${END}`, passesLuhn),
    number(`(?<=${CARD})`, raw`(?:\d{4}${GAP}?){3}\d{1,7}${END}`),
  ],
  phone: [
    number(START, raw`\(?\+${LOOSE_DIGITS}${NUMBER_END}`, (match) => digitsOf(match).length >= 8),
    number(`(?<=${PHONE})`, raw`\(?(?!${DATE})${LOOSE_DIGITS}${NUMBER_END}`, (match) => digitsOf(match).length >= 7),
    ...[
      raw`8${GAP}?\(?\d{3}\)?${GAP}?\d{3}${GAP}\d\d${GAP}\d\d`, // 8 (912) 345-67-89
      raw`(?:1${GAP})?(?:\(\d{3}\)${GAP}?|[2-9]\d\d${GAP})\d{3}${GAP}\d{4}`, // (415) 555-0132
      raw`(?:\(0\d{2,4}\)|0\d{2,4})\p{Zs}\d{3,4}\p{Zs}?\d{3,4}`, // 020 7946 0958
      raw`0\d(?:${GAP}\d\d){4}`, // 06 12 34 56 78
      raw`(?<!\d\p{Zs})5\d{2,3}\p{Zs}\d{4}(?!\p{Zs}\d{4})`, // 5123 4567
    ].map((shape) => number(START + NO_REFERENCE, shape + NUMBER_END)),
  ],
});

/** Makes a function that replaces each detail of these kinds with a placeholder, such as `[email]`. */
export function redactor(kinds: PersonalKind[]): (text: string) => string {
  const wanted = Object.entries(finders())
    .filter(([kind]) => kinds.includes(kind as PersonalKind))
    .flatMap(([kind, found]) => found.map((each) => ({ ...each, placeholder: `[${kind}]` })));
  return (text) => wanted.reduce(replaceFound, text);
}

/** Unlike `replace`, it looks again inside a match that was not the real thing: a year may stand before a card. */
function replaceFound(text: string, { pattern, extent, placeholder }: Finder & { placeholder: string }): string {
  let redacted = '';
  let copied = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const length = extent(match[0]);
    pattern.lastIndex = match.index + (length || 1);
    if (length === 0) continue;
    redacted += text.slice(copied, match.index) + placeholder;
    copied = pattern.lastIndex;
  }
  return redacted + text.slice(copied);
}
