// Writes a text in one spelling, so that a pattern need not know every script's digits and every kind of space.

interface Folded {
  /**
   * Digits, dashes and full-width forms are ASCII, and invisible characters are gone. A run of white space is one
   * space, or one line break if it held a tab or a line break.
   */
  text: string;
  /** Where the character at this index of `text` began in the original. */
  origin(index: number): number;
}

const BLANK = String.raw`[\s\x85\p{Cf}]`;
/** A run is bounded because the engine keeps a stack entry for each of its characters. */
const FOLDABLE = new RegExp(String.raw`(?![ \n](?!${BLANK}))(${BLANK}{1,4096})|(?![ -~])[！-～\p{Nd}\p{Pd}−]`, 'gu');
const FULL_WIDTH_OFFSET = 0xfee0;

export function fold(original: string): Folded {
  // From each of `starts` on, the original is ahead of the folded text by the matching entry of `shifts`.
  const [starts, shifts] = [[0], [0]];
  let shift = 0;
  const text = original.replace(FOLDABLE, (found: string, blank: string | undefined, at: number) => {
    const plain = blank ? foldBlank(blank) : foldCharacter(found);
    if (plain.length !== found.length) {
      starts.push(at - shift + plain.length);
      shift += found.length - plain.length;
      shifts.push(shift);
    }
    return plain;
  });

  function origin(index: number): number {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= index) low = middle;
      else high = middle - 1;
    }
    return index + (shifts[low] ?? 0);
  }
  return { text, origin };
}

export interface Span {
  start: number;
  end: number;
}

/** Where a stretch of the folded text was in the original. */
export function originOf({ start, end }: Span, { origin }: Folded, original: string): Span {
  const last = origin(end - 1);
  return { start: origin(start), end: last + String.fromCodePoint(original.codePointAt(last) ?? 0).length };
}

function foldBlank(run: string): string {
  if (/[^\p{Zs}\p{Cf}]/u.test(run)) return '\n';
  return /\p{Zs}/u.test(run) ? ' ' : '';
}

const foldedCharacters = new Map<string, string>();

function foldCharacter(character: string): string {
  const plain = foldedCharacters.get(character) ?? asciiOf(character.codePointAt(0) ?? 0);
  foldedCharacters.set(character, plain);
  return plain;
}

function asciiOf(code: number): string {
  if (code >= 0xff01 && code <= 0xff5e) return String.fromCharCode(code - FULL_WIDTH_OFFSET);
  if (!isDigit(code)) return '-';
  // Unicode keeps each script's digits together, from zero to nine. Some such sets follow one another.
  let first = code;
  while (isDigit(first - 1)) first--;
  return String((code - first) % 10);
}

const isDigit = (code: number) => /\p{Nd}/u.test(String.fromCodePoint(code));
