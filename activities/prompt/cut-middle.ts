import { BYTES_PER_TOKEN, sumOf, tokensOf } from '../models/tokens.js';

const GAP = '\n[… left out for lack of room …]\n';
const FEWEST_TOKENS = 100;

/** Cuts the middle out of a text that is over `tokens`: its start says what it is, and its end often what is asked. */
export function cutMiddle(text: string, tokens: number): string {
  if (tokensOf(text) <= tokens) return text;
  const bytes = Buffer.from(text);
  const kept = Math.max(tokens * BYTES_PER_TOKEN - Buffer.byteLength(GAP), 0);
  const tail = Math.floor(kept / 3);
  const start = bytes.toString('utf8', 0, kept - tail).replace(/\uFFFD$/, '');
  const end = bytes.toString('utf8', bytes.length - tail).replace(/^\uFFFD+/, '');
  return start + GAP + end;
}

/** The length, in tokens, to which the longest of `texts` must be cut to save `excess` tokens. */
export function capFor(texts: string[], excess: number): number {
  const sizes = texts.map((text) => tokensOf(text)).sort((a, b) => a - b);
  let room = sumOf(sizes, (size) => size) - excess;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(room / (sizes.length - index));
    if (size > share) return Math.max(share, FEWEST_TOKENS);
    room -= size;
  }
  return Number.POSITIVE_INFINITY;
}
