import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readAgreement, readAnswer } from '../../activities/language/values/index.js';
import { AGREEMENTS, CALLS, MORE, NO_AGREEMENT, OBJECTIONS, OWN_WORDS, REFUSALS } from './answers.js';

const speaker = { now: 0, timeZone: 'UTC', language: 'en' };
const read = (text, calls = 'order', more = {}) => readAgreement(text, { ...speaker, ...more }, CALLS[calls]);
const notRead = (texts, reading, calls?) => texts.filter((text) => read(text, calls) !== reading);

const holds = (...property) => fc.assert(fc.property(...property), { seed: 20270104, numRuns: 500 });
const oneOf = (choices) => fc.constantFrom(...choices);
const pause = oneOf([', ', '. ', '! ', '\n', ' - ']);
/** `[calls, text]` */
const agreement = fc.oneof(
  fc.tuple(oneOf(Object.keys(CALLS)), oneOf(AGREEMENTS)),
  oneOf(Object.entries(OWN_WORDS).flatMap(([calls, texts]) => texts.map((text) => [calls, text]))),
);

describe('an answer to a confirmation', () => {
  it.each(['order', 'cancel', 'mixed'])('is only agreement, at %s', (calls) => {
    expect(notRead(AGREEMENTS, 'only', calls)).toEqual([]);
  });

  it.each(Object.entries(OWN_WORDS))('may use the words of %s', (calls, texts) => {
    expect(notRead(texts, 'only', calls)).toEqual([]);
  });

  it('is more with a question or a further request', () => {
    expect(
      notRead(
        MORE.map((more) => `Yes, ${more}`),
        'more',
      ),
    ).toEqual([]);
    expect(notRead(['Yes, cancel order #W2378156', 'yes, can you cancel it?'], 'more', 'cancel')).toEqual([]);
    expect(
      notRead(
        MORE.map((more) => `Yes, ${more}`),
        'more',
        'cancel',
      ),
    ).toEqual([]);
    expect(notRead(['Yes, book it', 'Yes, make the reservation'], 'more')).toEqual([]);
  });

  it.each(Object.entries(NO_AGREEMENT))('is no agreement to %s', (calls, texts) => {
    expect(notRead([...texts, ...MORE, ...REFUSALS], undefined, calls)).toEqual([]);
  });

  it('is no agreement with an objection after "yes"', () => {
    const texts = OBJECTIONS.flatMap((objection) => [`Yes, ${objection}`, `Yes. How much is it? ${objection}`]);
    expect(notRead(texts, undefined)).toEqual([]);
  });

  it('never agrees once a refusal, change, condition, doubt or delay is added', () =>
    holds(
      agreement,
      fc.option(oneOf(MORE)),
      oneOf(OBJECTIONS),
      fc.nat(2),
      pause,
      ([calls, text], more, objection, at, by) => {
        fc.pre(!objection.endsWith('cancel it'));
        const parts = (more ? [text, more] : [text]).toSpliced(at, 0, objection);
        expect(read(parts.join(by), calls)).toBeUndefined();
      },
    ));

  it('never agrees with an unknown word outside a question', () =>
    holds(agreement, fc.nat(), fc.stringMatching(/^[qxzщ]{3,6}$|^\d{1,2}$/), ([calls, text], at, word) => {
      const words = text.split(' ');
      expect(read(words.toSpliced(at % (words.length + 1), 0, word).join(' '), calls)).toBeUndefined();
    }));

  it('reads the same in any case, spacing and Unicode form', () =>
    holds(agreement, oneOf([' ', '  ', '\u00a0']), ([calls, text], space) => {
      expect(read(` ${text.toUpperCase().normalize('NFD').replaceAll(' ', space)}\n`, calls)).toBe('only');
    }));

  it('is read whatever the text and the confirmation hold', () =>
    holds(fc.string({ unit: 'grapheme' }), fc.string(), (text, words) => {
      const shown = [{ name: words, summary: text, template: words + text, args: { id: text } }];
      expect(readAgreement(`no, ${text}`, speaker, shown)).toBeUndefined();
      expect(readAgreement('yes', speaker, shown)).toBe('only');
    }));

  it('is left to the model if it is long', () => expect(read('yes '.repeat(16_384))).toBeUndefined());

  it("takes the configuration's words in their language", () => {
    const wording = { de: { yes: ['Ja', 'nein problem'], no: ['Nein', 'fine'], thanks: ['danke'] } };
    const inGerman = (text) => read(text, 'order', { language: 'de-AT', wording });
    expect(['Ja, danke!', 'nein problem', 'ok'].map(inGerman)).toEqual(['only', 'only', 'only']);
    expect(['Ja, nein', 'that is fine', 'ja, what is nein', 'danke', 'Ja, aber morgen'].filter(inGerman)).toEqual([]);
    expect(read('Ja', 'order', { wording })).toBeUndefined();
  });
});

describe('a plain refusal', () => {
  it('may have courtesy', () => expect(REFUSALS.filter((text) => readAnswer(text, speaker) !== 'no')).toEqual([]));

  it('has nothing else', () => {
    const texts = [
      'No, make it 3',
      'no problem',
      "No, that's fine",
      'No, I do',
      "don't cancel",
      'keep it',
      'no?',
      "I don't know",
    ];
    expect([...texts, ...AGREEMENTS].filter((text) => readAnswer(text, speaker) === 'no')).toEqual([]);
  });
});
