// Finds values that a conversation has had before, where no shape or label gives them away.
import { fold, originOf, type Span } from './fold.js';

/** A shorter value is all over any text. */
const MIN_LENGTH = 6;
/** A number this long is no coincidence, even inside a longer one. */
const DISTINCT_DIGITS = 12;
const NUMBER = /\d(?:[ .-]?\d){5,255}/g;
const WORD = /[\p{L}\d][\p{L}\d-]{5,255}/gu;

const keyOf = (value: string) => (/^\+?[\d .-]+$/.test(value) ? value.replace(/\D/g, '') : value.toLowerCase());

type Found = Span & { mark: string };

export class KnownValues {
  readonly #marks = new Map<string, string>();
  readonly #numberLengths = new Set<number>();

  add(value: string, mark: string): void {
    const key = keyOf(value);
    if (key.length < MIN_LENGTH || this.#marks.has(key)) return;
    this.#marks.set(key, mark);
    if (/^\d+$/.test(key)) this.#numberLengths.add(key.length);
  }

  /** In no order, and they may overlap. */
  in(text: string): Found[] {
    if (this.#marks.size === 0 || text.length < MIN_LENGTH) return [];
    const whole = this.#marks.get(text.toLowerCase());
    if (whole) return [{ mark: whole, start: 0, end: text.length }];

    const folded = fold(text);
    const found: Found[] = [];
    for (const { 0: word, index: start } of folded.text.matchAll(WORD)) {
      const mark = this.#marks.get(word.toLowerCase());
      if (mark) found.push({ mark, start, end: start + word.length });
    }
    for (const { 0: number, index } of folded.text.matchAll(NUMBER)) found.push(...this.#inNumber(number, index));
    return found.map((span) => ({ ...span, ...originOf(span, folded, text) }));
  }

  *#inNumber(number: string, offset: number): Generator<Found> {
    const digits = number.replace(/\D/g, '');
    let places: number[] | undefined;
    for (const length of this.#numberLengths) {
      for (let at = 0; at + length <= digits.length; at++) {
        const mark = this.#marks.get(digits.slice(at, at + length));
        if (!mark) continue;
        places ??= [...number.matchAll(/\d/g)].map(({ index }) => index);
        const [start, end] = [places[at] ?? 0, (places[at + length - 1] ?? 0) + 1];
        const standsAlone = !/\d/.test(number.charAt(start - 1) + number.charAt(end));
        if (standsAlone || length >= DISTINCT_DIGITS) yield { mark, start: offset + start, end: offset + end };
      }
    }
  }
}
