import fc from 'fast-check';
import { expect, it } from 'vitest';
import { trainClassifier } from '../../activities/language/search/classifier.js';

const featuresOf = (text: string) => new Map(text.split(' ').map((word) => [word, 1]));
const taught = (examples: [string, string][]) =>
  trainClassifier(examples.map(([name, text]) => ({ class: name, features: featuresOf(text) })));

it('is less sure the more of a text is unknown', () => {
  const classify = taught([
    ['pay', 'pay my bill'],
    ['track', 'track my parcel'],
  ]);
  const [plain, wordy] = ['pay bill', 'pay bill of the blue heron'].map((text) => classify(featuresOf(text), 1)[0]);
  expect([plain.example.class, wordy.example.class]).toEqual(['pay', 'pay']);
  expect(wordy.probability).toBeLessThan(plain.probability);
  expect(classify(featuresOf('heron'), 1)).toEqual([]);
});

it('is sure of neither class for a text that both have', () => {
  const classify = taught([
    ['book', 'move it'],
    ['book', 'book it'],
    ['cancel', 'move it'],
    ['cancel', 'cancel it'],
  ]);
  const matches = classify(featuresOf('move it'), 2);
  expect(matches).toHaveLength(2);
  for (const { probability } of matches) expect(probability).toBeLessThan(0.6);
});

it('gives shares from 0 to 1, likeliest first, and the same every time', () => {
  const feature = fc.tuple(fc.constantFrom(...'abcdefghij'), fc.constantFrom(0.5, 1));
  const features = fc.array(feature, { maxLength: 6 }).map((entries) => new Map(entries));
  const examples = fc.array(fc.record({ class: fc.nat(4), features }), { maxLength: 30 });
  fc.assert(
    fc.property(examples, features, (examples, text) => {
      const matches = trainClassifier(examples)(text, 5);
      const probabilities = matches.map(({ probability }) => probability);
      expect(probabilities).toEqual(probabilities.toSorted((a, b) => b - a));
      const total = probabilities.reduce((sum, each) => sum + each, 0);
      for (const share of [total, ...matches.flatMap(({ coverage, closeness }) => [coverage, closeness])]) {
        expect(share).toBeGreaterThanOrEqual(0);
        expect(share).toBeLessThan(1.000001);
      }
      expect(trainClassifier(examples)(text, 5)).toEqual(matches);
    }),
    { seed: 1 },
  );
});
