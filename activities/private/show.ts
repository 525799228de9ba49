// What the user reads in the place of a mark: the end of its value.

import { marksOf } from '../../protocol/private.js';
import type { Reply } from '../../protocol/reply.js';
import { literal } from '../language/wording/literal.js';

/** The last four characters of a shorter value would give too much of it away. */
const MIN_LENGTH = 12;
/** The start of what may become a mark. */
const UNFINISHED = /\[\w{0,40}(?:#\d{0,9})?$/;

type Show = (text: string) => string;

export function showerOf(kinds: string[], values: Map<string, string>): Show {
  const { source } = marksOf(kinds);
  // Errand's own wording puts a value that has brackets into a code span.
  const anyMark = new RegExp(`\`"(${source})"\`|${source}`, 'g');
  return (text) =>
    text.replace(anyMark, (found, mark: string = found) => {
      const characters = [...(values.get(mark) ?? '')];
      return characters.length < MIN_LENGTH ? mark : `•••• ${literal(characters.slice(-4).join(''))}`;
    });
}

export const withShownSummaries = <Call extends { summary?: string }>(calls: Call[], show: Show): Call[] =>
  calls.map((call) => ({ ...call, summary: call.summary && show(call.summary) }));

/** Arguments and `output` are for programs, and keep their marks. */
export const shownReply = (reply: Reply, show: Show): Reply => ({
  ...reply,
  text: show(reply.text),
  pending: withShownSummaries(reply.pending, show),
});

/** Holds back a mark that is split between deltas. What is still held at the end comes with the reply. */
export function showingStream<Stream extends { text(delta: string): void; reset(): void }>(
  stream: Stream,
  show: Show,
): Stream {
  let held = '';
  return {
    ...stream,
    text(delta: string) {
      const text = held + delta;
      held = UNFINISHED.exec(text)?.[0] ?? '';
      if (held !== text) stream.text(show(text.slice(0, text.length - held.length)));
    },
    reset() {
      held = '';
      stream.reset();
    },
  };
}
