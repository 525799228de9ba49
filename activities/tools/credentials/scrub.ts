// Removes credentials from what an API says, in the spellings in which APIs echo them.
import { hasTooManyValues, parseJson } from '../../../support/json.js';
import { lazy } from '../../../support/lazy.js';
import { escapeRegExp } from '../../../support/text.js';

const REDACTED = '[redacted]';
/** Shorter text is no secret, and is all over any result. */
const MIN_LENGTH = 4;
/** Below this, a secret could be part of an ordinary word, so it is removed only where it stands alone. */
const DISTINCT_LENGTH = 8;
/** An escaped space or line break ends in a letter or a digit, yet is no part of the next word. */
const WORD_START = String.raw`(?<=^|[^a-z0-9]|\\[nrt]|(?:%|%25|\\u00)[\da-f]{2})`;
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

export type Scrub = (text: string) => string;

export function scrubberOf(secrets: string[]): Scrub {
  const forms = [...new Set(secrets)]
    .filter((secret) => secret.length >= MIN_LENGTH)
    .flatMap((secret) => [secret, ...encodedForms(secret)])
    .sort((a, b) => b.length - a.length);
  if (forms.length === 0) return (text) => text;
  // The full expression for a long token takes milliseconds to compile, and hardly any result holds a trace of one.
  const trace = new RegExp(forms.map(traceOf).join('|'), 'i');
  const expression = lazy(() => new RegExp(forms.map(patternOf).join('|'), 'gi'));
  const redact = (text: string) => (trace.test(text) ? text.replace(expression(), REDACTED) : text);
  const fitsNumber = forms.some((form) => /^[\d.-]+$/.test(form));
  return (text) => {
    const hasNumbers = fitsNumber && trace.test(text) && !hasTooManyValues(text) && parseJson(text) !== undefined;
    const clean = redact(hasNumbers ? withoutSecretNumbers(text, redact) : text);
    const plain = clean.replace(ESCAPED_ASCII, withPlainLetter);
    if (plain === clean) return clean;
    const cleaner = redact(plain);
    return cleaner === plain ? clean : cleaner;
  };
}

/** A number that holds a secret becomes a string, so that the JSON still parses. */
function withoutSecretNumbers(json: string, redact: Scrub): string {
  let isInString = false;
  return json.replace(/\\.|"|-?\d[\d.e+-]*/gi, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || redact(token) === token ? token : `"${REDACTED}"`;
  });
}

/** Some encoders escape even letters and digits, which whoever reads the result would turn back into the secret. */
const ESCAPED_ASCII = /(?:%|\\{1,2}u00|\\{1,2}x)([3-7][\da-f])|&#x0*([3-7][\da-f]);|&#0*(\d{2,3});/gi;

function withPlainLetter(sequence: string, hex?: string, entity?: string, decimal?: string): string {
  const character = String.fromCharCode(Number(decimal ?? `0x${hex ?? entity}`));
  return /[a-z0-9]/i.test(character) ? character : sequence;
}

/** The longest run, up to a point, of the characters that no spelling changes. */
const traceOf = (form: string) =>
  (form.match(/[a-z0-9]{1,12}/gi) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), '');

function patternOf(form: string): string {
  const pattern = Array.from(form, spellingsOf).join('');
  return form.length < DISTINCT_LENGTH ? `${WORD_START}${pattern}(?![a-z0-9])` : pattern;
}

/** As itself, or escaped for a URL, JSON or HTML, once or twice over. */
function spellingsOf(character: string): string {
  if (/[a-z0-9]/i.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0');
  const spellings = [
    `\\\\{0,3}${escapeRegExp(character)}`,
    Array.from(Buffer.from(character), (byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    character.replace(/[\s\S]/g, (unit) => `\\\\{1,2}u${hex(unit.charCodeAt(0), 4)}`),
    `\\\\{1,2}x${hex(code, 2)}`,
    `&(?:#0*${code}|#x0*${hex(code, 1)}|${ENTITIES[character] ?? '#'});`,
    ...(character === ' ' ? ['\\+'] : []),
  ];
  return `(?:${spellings.join('|')})`;
}

const encodedForms = (secret: string) =>
  secret.length < DISTINCT_LENGTH ? [] : [Buffer.from(secret).toString('hex'), ...base64Forms(secret)];

/** Within longer base64, a secret has one of three forms, by where it starts. Each leaves out the mixed ends. */
function base64Forms(secret: string): string[] {
  return [0, 1, 2].flatMap((shift) => {
    const bytes = Buffer.from(' '.repeat(shift) + secret);
    const core = (encoding: BufferEncoding) =>
      bytes.toString(encoding).slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3));
    return [...new Set([core('base64'), core('base64url')])];
  });
}

const SECRET_NAME = /auth|key|token|secret|passw|cookie|session|signature|credential/i;
const DESCRIPTIVE_HEADER = /^(accept|content-|user-agent|origin|referer|prefer|cache-control)|version/i;
const OPAQUE_LENGTH = 12;

/** The values, among query parameters or environment variables, whose names say that they are secret. */
export const secretsNamed = (entries: Iterable<[string, string]>): string[] =>
  [...entries].filter(([name]) => SECRET_NAME.test(name)).map(([, value]) => value);

/** A copy of a JSON value without the text under any key whose name says that it is secret. */
export const withoutSecrets = <Value>(value: Value): Value =>
  value &&
  JSON.parse(
    JSON.stringify(value, (name, each) => (typeof each === 'string' && SECRET_NAME.test(name) ? REDACTED : each)),
  );

/** `Accept-Language: en` is no secret, and removing `en` would ruin every result. A long value may well be one. */
export function secretsInHeaders(headers: Record<string, string>): string[] {
  return Object.entries(headers).flatMap(([name, value]) => {
    if (!SECRET_NAME.test(name) && (DESCRIPTIVE_HEADER.test(name) || value.length < OPAQUE_LENGTH)) return [];
    if (/^cookie$/i.test(name)) return value.split(';').map((cookie) => cookie.slice(cookie.indexOf('=') + 1).trim());
    const [, scheme, token = value] = /^([a-z-]+) +(\S+)$/i.exec(value) ?? [];
    // As in `Token token="…"`.
    const parts = value.split(/[\s,;="]+/).filter((part) => part.length >= OPAQUE_LENGTH);
    if (scheme?.toLowerCase() !== 'basic') return [token, ...parts];
    const pair = Buffer.from(token, 'base64').toString();
    const password = pair.slice(pair.indexOf(':') + 1);
    // Many APIs take their key as the user name, with an empty or token password.
    return [token, pair, password.length < MIN_LENGTH ? pair.slice(0, pair.indexOf(':')) : password];
  });
}
