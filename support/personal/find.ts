// Finds personal details in a text, in time that grows with the text and no faster.
import type { PersonalKind } from '../../protocol/config/checks.js';
import { fold, originOf, type Span } from './fold.js';
import { SHAPES, type Shape } from './shapes.js';

interface Detail {
  kind: string;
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

interface Options {
  /** Further kinds, each by a global regular expression. Its value is what it matches in the folded text. */
  patterns?: { kind: string; pattern: RegExp }[];
  /** Words that say what the text is, as if they stood before it. */
  label?: string;
}

/** In the order of the text. No two overlap. */
export function findDetails(
  text: string,
  kinds: readonly PersonalKind[],
  { patterns = [], label }: Options = {},
): Detail[] {
  if (kinds.length + patterns.length === 0) return [];
  const folded = fold(text);
  const lead = label ? `${label}: ` : '';
  let unclaimed = folded.text;
  const details: Detail[] = [];
  function claim(kind: string, spans: Span[], canonical = (found: string) => found) {
    if (spans.length === 0) return;
    for (const span of spans) {
      details.push({ kind, ...originOf(span, folded, text), value: canonical(unclaimed.slice(span.start, span.end)) });
    }
    unclaimed = replaceSpans(unclaimed, spans, ({ start, end }) => '\0'.repeat(end - start));
  }
  function claimShapes(among: (kind: PersonalKind) => boolean) {
    for (const shape of SHAPES.filter(({ kind }) => kinds.includes(kind) && among(kind))) {
      claim(shape.kind, spansOf(unclaimed, shape, lead), CANONICAL[shape.kind]);
    }
  }

  // A team's pattern must not cut a card in two, yet says more than the loose shape of a phone number.
  claimShapes((kind) => kind !== 'phone');
  for (const { kind, pattern } of patterns) {
    const matches = [...unclaimed.matchAll(pattern)].filter(([found]) => found && !found.includes('\0'));
    claim(
      kind,
      matches.map(({ 0: found, index }) => ({ start: index, end: index + found.length })),
    );
  }
  claimShapes((kind) => kind === 'phone');
  return details.sort((a, b) => a.start - b.start);
}

/** `spans` are in the order of the text, and do not overlap. */
export function replaceSpans<Found extends Span>(text: string, spans: Found[], by: (span: Found) => string): string {
  const pieces = spans.map((span, at) => text.slice(spans[at - 1]?.end ?? 0, span.start) + by(span));
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** Unlike `matchAll`, it looks again inside a match that was not the real thing: a year may stand before a card. */
function spansOf(text: string, { pattern, extent }: Shape, lead: string): Span[] {
  const spans: Span[] = [];
  const led = lead + text;
  pattern.lastIndex = lead.length;
  for (let match = pattern.exec(led); match; match = pattern.exec(led)) {
    const length = extent(match[0]);
    pattern.lastIndex = match.index + (length || 1);
    const start = match.index - lead.length;
    if (length > 0) spans.push({ start, end: start + length });
  }
  return spans;
}
