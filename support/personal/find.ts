// Finds personal details in a text, in time that grows with the text and no faster.
import type { PersonalKind } from '../../protocol/config/checks.js';
import { fold } from './fold.js';
import { SHAPES, type Shape } from './shapes.js';

export interface Detail {
  kind: PersonalKind;
  /** `text.slice(start, end)` is the detail as it was written. */
  start: number;
  end: number;
  /** The same however it was written: in ASCII digits, with no separators. A phone number keeps its `+`. */
  value: string;
}

const CANONICAL: Record<PersonalKind, (folded: string) => string> = {
  // Only the domain ignores case.
  email: (folded) => folded.replace(/\s/g, '').replace(/@.*/, (domain) => domain.toLowerCase()),
  account: (folded) => folded.replace(/[^a-z\d]/gi, '').toUpperCase(),
  card: (folded) => folded.replace(/\D/g, ''),
  phone: (folded) => folded.replace(/[^+\d]/g, ''),
};

/** In the order of the text. No two overlap. */
export function findDetails(text: string, kinds: readonly PersonalKind[]): Detail[] {
  const folded = fold(text);
  let unclaimed = folded.text;
  const details: Detail[] = [];
  for (const shape of SHAPES.filter(({ kind }) => kinds.includes(kind))) {
    const spans = spansOf(unclaimed, shape);
    for (const { start, end } of spans) {
      const last = folded.origin(end - 1);
      details.push({
        kind: shape.kind,
        start: folded.origin(start),
        end: last + String.fromCodePoint(text.codePointAt(last) ?? 0).length,
        value: CANONICAL[shape.kind](unclaimed.slice(start, end)),
      });
    }
    unclaimed = replaceSpans(unclaimed, spans, ({ start, end }) => '\0'.repeat(end - start));
  }
  return details.sort((a, b) => a.start - b.start);
}

type Span = Pick<Detail, 'start' | 'end'>;

/** `spans` are in the order of the text, and do not overlap. */
export function replaceSpans<Found extends Span>(text: string, spans: Found[], by: (span: Found) => string): string {
  const pieces = spans.map((span, at) => text.slice(spans[at - 1]?.end ?? 0, span.start) + by(span));
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** Unlike `matchAll`, it looks again inside a match that was not the real thing: a year may stand before a card. */
function spansOf(text: string, { pattern, extent }: Shape): Span[] {
  const spans: Span[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const length = extent(match[0]);
    pattern.lastIndex = match.index + (length || 1);
    if (length > 0) spans.push({ start: match.index, end: match.index + length });
  }
  return spans;
}
