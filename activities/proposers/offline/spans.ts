// The values in a sentence, and the parameter that each must be meant for when nothing labels it.
import type { FoundValue, Speaker } from '../../language/values/index.js';
import { candidatesFor, isIdentifier } from './candidates.js';
import { BLANK, CORRECTION, UNIT } from './cues.js';
import type { Slot } from './slots.js';

/** One stretch of a sentence, with its value for each slot that could take it. */
export interface Span extends FoundValue {
  readings: Map<Slot, FoundValue>;
}

interface Sentence {
  text: string;
  /** The parameters that it answers a question about, in the order of that question. */
  asked: string[];
  /** Whether it holds nothing but values. */
  isBare: boolean;
}

/** Blanks out stretches of `text`, so that the rest keeps its positions. */
export const blank = (text: string, spans: { start: number; end: number }[]) =>
  spans.reduce((rest, { start, end }) => rest.slice(0, start) + BLANK.repeat(end - start) + rest.slice(end), text);

/** The longest stretches: the 5 in "5 March" is no number. */
export function spansIn(text: string, slots: Slot[], speaker: Speaker): Span[] {
  const found = slots.flatMap((slot) =>
    candidatesFor(text, slot, speaker).map((candidate) => ({ ...candidate, slot })),
  );
  const spans: Span[] = [];
  // "2.5" is an amount where one is wanted, before it may be the 2nd of May.
  found.sort((a, b) => a.start - b.start || b.end - a.end || Number(Boolean(a.hint)) - Number(Boolean(b.hint)));
  for (const { slot, ...candidate } of found) {
    const { start, end, hint, value = hint?.said } = candidate;
    const last = spans.at(-1);
    if (!last || start >= last.end) spans.push({ start, end, hint, value, readings: new Map([[slot, candidate]]) });
    else if (start === last.start && end === last.end && (!hint || last.hint)) last.readings.set(slot, candidate);
  }
  return spans;
}

/** In "order A-1001 and B-2002" the label stands beside the first, and yet it is no more meant than the second. */
export function hasRival({ value, readings }: Span, spans: Span[]): boolean {
  const [slot] = readings.keys();
  const isAlike = (other: Span) =>
    other.value !== value && other.readings.size === 1 && other.readings.has(slot as Slot);
  return readings.size === 1 && typeof value === 'string' && spans.some(isAlike);
}

function takersOf({ value, end, readings }: Span, slots: Slot[], { text, asked, isBare }: Sentence): Slot[] {
  const fitting = slots.filter((slot) => readings.has(slot));
  const after = text.slice(end);
  const isNumber = /^-?[\d.]+$/.test(String(value));
  const byExample = fitting.filter(({ examples }) => examples.includes(String(value)));
  const wanted = CORRECTION.test(text) ? [] : fitting.filter(({ name }) => asked.includes(name));
  if (byExample.length === 1 && !(isBare && wanted.length === 1)) return byExample;
  if (wanted.length > 0) return wanted;
  // Any sentence may hold a number or a "no" that is not meant for the tool.
  if (typeof value === 'boolean' || (isNumber && UNIT.test(after))) return [];
  const required = fitting.filter((slot) => slot.required && !(isNumber && isIdentifier(slot)));
  return required.length > 0 || isNumber ? required : fitting;
}

function pairRivals(spans: Span[], takers: Slot[], isBare: boolean): [Slot, Span][] {
  const inOrder = (slots: Slot[]) => spans.map((span, n): [Slot, Span] => [slots[n] as Slot, span]);
  const [only, another] = takers;
  if (only && !another) return spans.map((span) => [only, span]);
  // Asked for a range, people give its start first.
  const range = ['start', 'end'].flatMap((role) => takers.find((slot) => slot.role === role) ?? []);
  const isRange = takers.length === 2 && range.length === 2;
  if (isRange && (spans.length === 2 || (spans.length === 1 && isBare))) return inOrder(range);
  return isBare && spans.length === takers.length ? inOrder(takers) : [];
}

/** Pairs values with slots, where only one pairing makes sense. A slot that is the only taker of several gets them all. */
export function pairUp(spans: Span[], slots: Slot[], sentence: Sentence): [Slot, Span][] {
  const rivals = new Map<string, { takers: Slot[]; spans: Span[] }>();
  const taken = new Set<Slot>();
  // A value that only one slot can take goes first, and so narrows the choice for the others.
  const byChoice = spans.map((span) => ({ span, takers: takersOf(span, slots, sentence) }));
  for (const { takers } of byChoice) if (takers.length === 1) taken.add(takers[0] as Slot);
  for (const { span, takers: all } of byChoice) {
    const takers = all.length === 1 ? all : all.filter((slot) => !taken.has(slot));
    const key = takers.map(({ name }) => name).join();
    rivals.set(key, { takers, spans: [...(rivals.get(key)?.spans ?? []), span] });
  }
  return [...rivals.values()].flatMap(({ spans, takers }) => pairRivals(spans, takers, sentence.isBare));
}
