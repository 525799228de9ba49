// What a mistyped name was meant to be.

/** The candidate that `word` is most likely a slip for: another case or separator, or up to `maxEdits` mistyped. */
export function nearest(word: string, candidates: Iterable<string>, maxEdits?: number): string | undefined {
  const typed = bare(word);
  let best: string | undefined;
  let least = (maxEdits ?? Math.max(1, Math.floor(typed.length / 3))) + 1;
  for (const candidate of candidates) {
    const meant = bare(candidate);
    if (Math.abs(meant.length - typed.length) >= least) continue;
    const edits = editsBetween(typed, meant);
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

const MAX_NAMES_SHOWN = 20;

/** What to tell someone who wrote a name that is not among `names`. */
export function noSuch(name: string, names: string[]): string {
  const meant = nearest(name, names);
  if (meant) return `Did you mean "${meant}"?`;
  const more = names.length > MAX_NAMES_SHOWN ? ` and ${names.length - MAX_NAMES_SHOWN} more` : '';
  return `There are: ${names.slice(0, MAX_NAMES_SHOWN).join(', ') || 'none'}${more}.`;
}

/** The one of `known` that differs from `word` only in case or separators. */
export const spelledAs = (word: string, known: string[]) => known.find((each) => bare(each) === bare(word));

const bare = (word: string) => word.toLowerCase().replace(/[-_\s]/g, '');

/** Levenshtein distance, in which two swapped neighbours count as one edit. */
function editsBetween(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  const cost = (row: number[], j: number) => row[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replaced = cost(previous, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cost(twoBack, j - 2) + 1 : replaced;
      row.push(Math.min(replaced, swapped, cost(previous, j) + 1, cost(row, j - 1) + 1));
    }
    [twoBack, previous] = [previous, row];
  }
  return cost(previous, b.length);
}
