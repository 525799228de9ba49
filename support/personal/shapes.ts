// How personal details look in folded text: by their shape, check digits or label. A bare run of digits is none, as it
// is as likely an order number. Every repetition is bounded, so that a search takes linear time.
import type { PersonalKind } from '../../protocol/config/checks.js';

export interface Shape {
  kind: PersonalKind;
  pattern: RegExp;
  /** How many characters of a match are the real thing, 0 for none. */
  extent(match: string): number;
}

const { raw } = String;
/** Japanese keyboards give the long vowel mark for a hyphen. */
const DASH = raw`\s?[\-ー]\s?`;
const GAP = raw`(?:${DASH}|[\s.])`;
/** Not the tail of a word, a code such as `A-1001`, or a decimal number. In scripts with no case, words touch numbers. */
const START = raw`(?<![\p{LC}\d]|[A-Z\d]-|\d\.)`;
const END = raw`(?![\p{LC}\d]|\.\d)`;
/** Not the start of a date, a time or an amount. */
const NUMBER_END = raw`${END}(?![\-/:]\d| ?(?:\p{Sc}|eur|usd|[%元円원]))`;
const DATE = raw`(?:\d{4}-[01]\d-[0-3]\d|[0-3]?\d[.\-][0-3]?\d[.\-](?:19|20)\d\d)(?!\d)`;
/** A digit that begins neither a date nor an item of a numbered list. */
const DIGIT = raw`(?!${DATE}|(?<=\n)\d\d?[.\)]\s\D)\d`;
const LOOSE_DIGITS = raw`\d(?:(?:[\s.\-ー\(\)]{0,2}|\s-\s(?=\d\d))${DIGIT}){5,14}`;

const LINK = raw`[\s:#№.=*"']{1,6}(?:number|num|no|nr|is|me|us|at|on|to|номер|по)|\s?(?:[号號][码碼]?|番号|번호|[是为為は는은])`;
/** One of `words`, with at most the likes of "number is" between it and the digits. */
const labelled = (words: string) => raw`(?:(?<!\p{LC})|(?!\p{LC}))(?:${words})(?:${LINK}){0,3}[\s:#№.=*"'\-]{0,6}`;
const REFERENCE = labelled(
  raw`order|invoice|tracking|reference|ref|ticket|tellimus\p{L}{0,8}|arve|заказ\p{L}{0,2}|订单|訂單|注文|주문`,
);
const PHONE = labelled(
  raw`(?:tele)?phone|tel|mobile|cell|fax|call|whatsapp|my number|telefon\p{L}{0,8}|mobiil\p{L}{0,8}|helista\p{L}{0,2}|тел|телефон\p{L}{0,2}|мой номер|电话|電話|手[机機]|携帯|전화|휴대폰`,
);
const ACCOUNT = labelled(
  raw`account|acct|iban|(?:panga|arveldus)?konto\p{L}{0,6}|сч[её]т\p{L}{0,2}|[账帐賬帳][号號户戶]|口座|계좌`,
);
const CARD = labelled(raw`card|visa|mastercard|amex|\p{L}{0,8}kaar[td]\p{L}{0,7}|карт\p{L}|卡|カード|카드`);
const NO_REFERENCE = `(?<!${REFERENCE})`;

/** Scripts that put no space between a word and an address. There, the address ends where the script changes. */
const UNSPACED = raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ーｰ\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const LETTER = raw`(?:(?!${UNSPACED})[\p{L}\p{M}])`;
const MAILBOX = raw`(?<!${LETTER}|\d)(?:${LETTER}|\d)(?:${LETTER}|[\d._%+'\-]){0,63}|(?<!${UNSPACED})${UNSPACED}{1,64}`;
const HOSTS = raw`[\p{L}\p{M}\d\-]{1,63}\.(?:(?:(?:${LETTER}|[\d\-]){1,63}|${UNSPACED}{1,63})\.){0,7}`;
/** Not `ask @mari.tamm`, which has a space only before it. */
const AT = raw`(?:@\s?|\s@\s)`;

const digitsOf = (text: string) => text.replace(/\D/g, '');

function passesLuhn(card: string): boolean {
  const weighted = [...digitsOf(card)].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function isIban(text: string): boolean {
  const iban = text.replace(/[^a-z\d]/gi, '');
  if (iban.length < 15 || digitsOf(iban).length < 10) return false;
  const values = [...iban.slice(4), ...iban.slice(0, 4)].map((character) => Number.parseInt(character, 36));
  return values.reduce((rest, value) => (rest * (value > 9 ? 100 : 10) + value) % 97, 0) === 1;
}

const whole = (accepts: (match: string) => boolean) => (match: string) => (accepts(match) ? match.length : 0);

/** A match may have run on into the next words, so its groups are dropped until the check digits agree. */
const longest = (accepts: (match: string) => boolean) => (match: string) => {
  const ends = [...match.matchAll(/[a-z\d]+/gi)].map((group) => group.index + group[0].length);
  return ends.findLast((end) => accepts(match.slice(0, end))) ?? 0;
};

/** A first line with ten digits is a whole number, and the next line begins with something else. */
const phoneOf = (fewestDigits: number) => (match: string) => {
  const [line = ''] = match.split(/\D?\n/);
  if (digitsOf(line).length >= 10) return line.length;
  return digitsOf(match).length >= fewestDigits ? match.length : 0;
};

const shape = (kind: PersonalKind, source: string, extent: Shape['extent'] = (match) => match.length): Shape => ({
  kind,
  pattern: new RegExp(source, 'giu'),
  extent,
});
/** The look-arounds come first because they are cheap, and spare most positions the search for a label. */
const number = (kind: PersonalKind, before: string, digits: string, extent?: Shape['extent']) =>
  shape(kind, raw`(?=[\d+\(])(?<!\d)(?=${digits})${before}(?:${digits})`, extent);

const isCard = whole(passesLuhn);
/** Not 16 digits and a security code, which pass the check one time in ten. UnionPay's cards often have 19. */
const hasNineteenDigits = (match: string) =>
  passesLuhn(match) && (match.startsWith('62') || !passesLuhn(match.slice(0, -3)));
const isLongCard = (match: string) => digitsOf(match).length >= 13 && passesLuhn(match);

// In this order: an IBAN may hold what looks like a card, and a card what looks like a phone number.
export const SHAPES: Shape[] = [
  shape('email', `(?:${MAILBOX})${AT}(?:${HOSTS}${LETTER}{2,24}|${HOSTS}${UNSPACED}{2,4})`),

  shape('account', raw`${START}[A-Z]{2}\d\d(?:(?:${DASH}|\s)?[A-Z\d]){11,30}${END}`, longest(isIban)),
  number('account', `(?<=${ACCOUNT})`, raw`${DIGIT}(?:(?:${DASH}|\s)?${DIGIT}){6,23}${NUMBER_END}`),

  number('card', START, raw`[2-6]\d{3}(?:${GAP}\d{4}){3}${GAP}\d{3}${END}`, whole(hasNineteenDigits)),
  number('card', START, raw`(?:[2-6]\d{3}(?:${GAP}\d{4}){3}|3\d{3}${GAP}\d{6}${GAP}\d{4,5})${END}`, isCard),
  number('card', START + NO_REFERENCE, raw`[2-6]\d{13,18}${END}`, isCard),
  // Split anywhere, as by the end of a line. Then it must stand alone, or any table of numbers would hold a card.
  number(
    'card',
    raw`${START}(?<!\d\s|\+)${NO_REFERENCE}`,
    raw`[2-6](?:\s?\d){14,15}${NUMBER_END}(?!\s\d(?!\d?/))`,
    isCard,
  ),
  number('card', `(?<=${CARD})`, raw`\d(?:${GAP}?\d){12,18}${END}`, longest(isLongCard)),
  number('card', `(?<=${CARD})`, raw`(?:\d{4}${GAP}?){3}\d{1,7}${END}`),

  number('phone', START, raw`\(?\+${LOOSE_DIGITS}${NUMBER_END}`, phoneOf(8)),
  number('phone', `(?<=${PHONE})`, raw`\(?(?!${DATE})${LOOSE_DIGITS}${NUMBER_END}`, phoneOf(7)),
  ...[
    raw`8${GAP}?\(?\d{3}\)?${GAP}?\d{3}${GAP}\d\d${GAP}\d\d`, // 8 (912) 345-67-89
    raw`(?:1${GAP})?(?:\(\d{3}\)${GAP}?|[2-9]\d\d${GAP})\d{3}${GAP}\d{4}`, // (415) 555-0132
    raw`(?:\(0\d{2,4}\)|0\d{2,4})\s\d{3,4}\s?\d{3,4}`, // 020 7946 0958
    raw`0\d{1,3}${DASH}\d{3,4}${DASH}\d{4}`, // 090-1234-5678
    raw`1[3-9]\d${GAP}\d{4}${GAP}\d{4}`, // 138 0013 8000
    raw`0\d(?:${GAP}\d\d){4}`, // 06 12 34 56 78
    // Only on one line: two cells of a table often look like this.
    raw`(?<!\d )5\d{2,3} \d{4}(?! \d{4})`, // 5123 4567
  ].map((digits) => number('phone', START + NO_REFERENCE, digits + NUMBER_END)),
];
