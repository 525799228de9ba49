import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createAppender } from '../../gateway/adapters/appender.js';
import { recentHistory } from '../../gateway/adapters/history.js';
import { plainText } from '../../gateway/adapters/orchestrate-request.js';
import { checkShape } from '../../gateway/body.js';
import { uploadOf } from '../../gateway/uploads.js';
import { MAX_INBOX_BYTES } from '../../protocol/names.js';
import { parseExactJson } from '../../support/json.js';

const holds = (property) => fc.assert(property, { seed: 7 });

describe('JSON bodies', () => {
  it('keep every digit of an integer, and change nothing else', () => {
    const others = fc.tuple(fc.string(), fc.double({ min: -1e15, max: 1e15, noNaN: true }));
    holds(
      fc.property(fc.bigInt(), others, (integer, [text, fraction]) => {
        const rest = JSON.stringify([`${text}12345678901234567890`, fraction]);
        const expected = Number.isSafeInteger(Number(integer)) ? Number(integer) : `${integer}`;
        expect(parseExactJson(`[${rest},${integer}]`)).toEqual([JSON.parse(rest), expected]);
      }),
    );
  });
});

describe('uploads', () => {
  it('are read from base64 and from data URLs', () => {
    holds(
      fc.property(fc.uint8Array(), (content) => {
        const bytes = Buffer.from(content);
        const expected = { name: 'attachment', mediaType: 'image/png', bytes };
        expect(uploadOf({ data: `data:image/png;base64,${bytes.toString('base64')}` })).toEqual(expected);
        expect(uploadOf({ mediaType: 'image/png', data: bytes.toString('base64url') })).toEqual(expected);
      }),
    );
  });

  it.each(['https://files.example/a.png', 'data:text/plain,hello', 'YQ==YQ=='])('are not read from %s', (data) => {
    expect(() => uploadOf({ mediaType: 'image/png', data })).toThrow(/base64/);
  });
});

describe('HTML in an /orchestrate message', () => {
  it.each([
    ['<p>Tere <b>p&auml;evast</b></p><script>alert("<b>")</script>', 'Tere päevast'],
    ['one<br/>two \t three<!-- note -->', 'one\ntwo three'],
    ['is 3 < 5 and 7 > 2?', 'is 3 < 5 and 7 > 2?'],
    ['Ann <ann@example.com>', 'Ann <ann@example.com>'],
    ['https://shop.example/?a=1&copy=2', 'https://shop.example/?a=1&copy=2'],
  ])('%j reads as %j', (html, text) => {
    expect(plainText(html)).toBe(text);
  });

  it('loses no word to the tags around it', () => {
    const word = fc.stringMatching(/^[a-zõäöü0-9]{1,8}$/);
    holds(
      fc.property(fc.array(fc.tuple(word, fc.constantFrom('b', 'span', 'em'))), (pairs) => {
        const html = pairs.map(([word, tag]) => `<${tag} class="x">${word}</${tag}>`).join('  ');
        expect(plainText(html)).toBe(pairs.map(([word]) => word).join(' '));
      }),
    );
  });
});

describe('history that a caller resends', () => {
  it('is cut from the old end to fit a signal', () => {
    const history = Array.from({ length: 300 }, (_, n) => ({ role: 'user', text: `${n}`.padEnd(10_000, 'ä') }));
    const kept = recentHistory(history);
    expect(kept).toEqual(history.slice(-kept.length));
    expect(Buffer.byteLength(JSON.stringify(kept))).toBeLessThan(MAX_INBOX_BYTES);
  });
});

it("measures a body's nesting by its brackets, and never by those in its strings", () => {
  const noise = fc.string({ unit: fc.constantFrom(...'[]{},"\\a'), maxLength: 300, size: 'max' });
  const nests = fc.property(fc.integer({ min: 95, max: 105 }), noise, (depth, text) => {
    const value = Array.from({ length: depth }).reduce(
      (inner, _, n) => (n % 2 ? [text, inner] : { [text]: inner }),
      text,
    );
    const check = () => checkShape(JSON.stringify(value));
    if (depth > 100) expect(check).toThrow('deeper');
    else expect(check).not.toThrow();
  });
  fc.assert(nests, { seed: 1 });
});

describe('text that cannot be taken back', () => {
  const sentFor = (attempts, text) => {
    const append = createAppender();
    const deltas = (pieces) => pieces.map((text) => ({ type: 'delta', data: { text } }));
    const events = attempts.flatMap((pieces) => [{ type: 'reset' }, ...deltas(pieces)]);
    return [...events, { type: 'reply', data: { text } }].map(append).join('');
  };
  const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', 'b'), minLength: 1, maxLength: 3 }), { minLength: 1 });

  it('always ends with the whole reply, in a paragraph of its own', () => {
    holds(
      fc.property(fc.array(pieces), pieces, (attempts, last) => {
        expect(
          sentFor([...attempts, last], last.join(''))
            .split('\n\n')
            .at(-1),
        ).toBe(last.join(''));
      }),
    );
  });

  it('is sent once, however often attempts repeat its beginning', () => {
    holds(
      fc.property(pieces, fc.array(fc.nat(10)), (whole, cuts) => {
        const attempts = cuts.map((cut) => [...whole.join('').slice(0, cut)]);
        expect(sentFor(attempts, whole.join(''))).toBe(whole.join(''));
      }),
    );
  });
});
