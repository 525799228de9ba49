// The report that CI servers read: a test case for each conversation.
import { html } from 'hono/html';
import { printable } from '../../support/printable.js';
import { fails, type Outcome } from '../outcome.js';
import type { Summary } from './summary.js';
import { differenceInWords, verdictOf } from './text.js';

/** XML has no way to write most control characters. */
const line = (markup: unknown) => `${printable(String(markup)).replace(/[\ufffe\uffff]/g, '\ufffd')}\n`;

export async function* junitOf(summary: Summary, outcomes: AsyncIterable<Outcome>): AsyncGenerator<string> {
  const { file, conversations, different, unfinished } = summary;
  const errors = Math.min(unfinished, 1);
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n';
  yield line(
    html`<testsuite name="${file}" tests="${conversations - unfinished + errors}" failures="${different}" errors="${errors}">`,
  );
  for await (const outcome of outcomes) {
    yield line(html`<testcase classname="${file}" name="${outcome.id}">${failureOf(outcome)}</testcase>`);
  }
  if (errors > 0) {
    yield line(html`<testcase classname="${file}" name="budget"><error message="${verdictOf(summary)}"/></testcase>`);
  }
  yield '</testsuite>\n</testsuites>\n';
}

function failureOf({ turns }: Outcome) {
  const lines = turns.flatMap((turn, index) =>
    fails(turn) ? [`Turn ${index + 1}, ${turn.difference?.kind}: ${turn.sent}`, ...differenceInWords(turn)] : [],
  );
  const kind = turns.find(fails)?.difference?.kind;
  return kind && html`<failure type="${kind}" message="${kind}">${lines.join('\n')}</failure>`;
}
