import fc from 'fast-check';
import { expect, it } from 'vitest';
import { annotate, entriesOf, unshown } from '../../activities/prompt/transcript.js';

const said = (text) => ({ kind: 'input', input: { name: 'message', payload: { text } } });
const outcome = (callId, more?) => ({
  callId,
  tool: 'look',
  args: {},
  status: 'ok',
  view: `End of ${callId}.`,
  ...more,
});
const proposed = (callIds, proposal) => ({
  kind: 'proposal',
  proposal,
  calls: callIds.map((callId) => ({ callId, id: callId, name: 'look', arguments: '{}', note: 'Waits.' })),
});

it('never changes what a request has shown, whenever calls end, and shows each end once', () => {
  const events = fc.array(fc.tuple(fc.constantFrom('request', 'end', 'skip', 'steer'), fc.nat(2)), { maxLength: 14 });
  const property = fc.property(events, (list) => {
    const [records, outcomes, open] = [[said('Hi')], [], ['earlier0', 'earlier1']];
    let sent = [];
    for (const [step, [event, count]] of list.entries()) {
      if (event === 'steer') records.push(said('Also this'));
      else if (event === 'request') {
        const told = {
          notes: { clock: `Step ${step}` },
          ended: unshown(records, outcomes).map(({ callId }) => callId),
        };
        sent = entriesOf(records, outcomes);
        annotate(sent, told);
        const callIds = Array.from({ length: count + 1 }, (_, n) => `call${step}-${n}`);
        records.push(proposed(callIds, { told }));
        open.push(...callIds);
      } else {
        const status = event === 'skip' ? 'skipped' : 'ok';
        outcomes.push(...open.splice(count, 1).map((callId) => outcome(callId, { status })));
      }
      const entries = entriesOf(records, outcomes);
      expect(entries.slice(0, sent.length)).toEqual(sent);
      expect(entries.filter(({ text }) => text.startsWith('End of'))).toHaveLength(outcomes.length);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

it('leaves out the text beside a call, which the user sees only as part of a reply', () => {
  expect(JSON.stringify(entriesOf([said('Hi'), proposed(['a'], { text: 'Unseen' })], []))).not.toContain('Unseen');
});

it('shows JSON without white space, with its digits and strings as they were, and other text as it is', () => {
  const shown = (view) => entriesOf([said('Hi'), proposed(['a'], {})], [outcome('a', { view })]).at(-1).text;
  expect(shown('{ "id": 12345678901234567890, "ts": 1.500 }')).toBe('{"id":12345678901234567890,"ts":1.500}');
  expect(shown('HTTP 201 Created\n{\n  "id": 1\n}')).toBe('HTTP 201 Created\n{"id":1}');
  expect(shown('Open  at\nnine')).toBe('Open  at\nnine');
  const property = fc.property(fc.jsonValue(), (value) => {
    expect(shown(JSON.stringify(value, null, 2))).toBe(JSON.stringify(value));
  });
  fc.assert(property, { seed: 6 });
});
