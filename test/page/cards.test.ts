import fc from 'fast-check';
import { expect, it } from 'vitest';
import { passagesOf } from '../../gateway/page/thread/cards.js';

const waiting = (summary, n) => ({ callId: `c${n}`, waitingFor: 'user', summary });

it("makes one card of each confirmation, in order, and loses none of the reply's text", () => {
  const summary = fc.constantFrom('Buy: bell', 'Buy: bell, 2', 'Refund: A-1');
  const property = fc.property(fc.string(), fc.array(summary, { minLength: 1, maxLength: 4 }), (own, summaries) => {
    const text = [own, ...summaries, 'Shall I?'].join('\n\n');
    const passages = passagesOf({ text, kind: 'confirmation', pending: summaries.map(waiting) });
    expect(passages.filter(({ callId }) => callId)).toEqual(summaries.map((text, n) => ({ text, callId: `c${n}` })));
    const unspaced = (text) => text.replace(/\s/g, '');
    expect(unspaced(passages.map(({ text }) => text).join(''))).toBe(unspaced(text));
  });
  fc.assert(property, { seed: 7 });
});

it('shows what a guardrail left of a confirmation, and never the summary in its place', () => {
  const reply = { text: 'Write to [email]?', kind: 'confirmation', pending: [waiting('Write to ann@shop.example', 0)] };
  expect(passagesOf(reply)).toEqual([{ text: reply.text, callId: 'c0' }]);
});
