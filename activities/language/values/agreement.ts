// Whether a message agrees to a confirmation. A wrong approval is far worse than asking again, so every part of the
// message must be something that is known to be harmless. Only a question or a further request has room for other words.

import { GRAMMARS } from '../phrases/agreement/index.js';
import type { Shown } from './agreement/own-words.js';
import { type Kind, phrasesIn } from './agreement/phrases.js';
import { finderOf, objects, patternOf, wordsOf } from './agreement/words.js';
import type { Speaker } from './reading.js';
import { ANY_WEEKDAY, tokensOf } from './vocabulary.js';

/** A longer message says too much for rules to vouch for. */
const MAX_LENGTH = 600;
const NOTHING_MORE: Kind[] = ['agreement', 'assent', 'courtesy', 'echo'];

/**
 * `only`: nothing but agreement, courtesy and the confirmation's own words. `more`: agreement beside a question or a
 * further request, with no refusal, change, condition, doubt or delay.
 */
export function readAgreement(text: string, speaker: Speaker, shown: Shown[]): 'only' | 'more' | undefined {
  const parts = partsOf(text, speaker, shown);
  const goesOn = parts.includes('question') || parts.includes('chatter');
  const agrees = parts.includes('agreement') || (parts.includes('assent') && !goesOn);
  if (!agrees || parts.includes('refusal')) return undefined;
  return parts.every((kind) => NOTHING_MORE.includes(kind)) ? 'only' : 'more';
}

const hasRefusal = finderOf(({ phrases }) => phrases.refusal);

/** Whether a message is nothing but refusal and courtesy. */
export function refuses(text: string, speaker: Speaker): boolean {
  // Most messages hold no refusal at all, and this spares them the whole reading.
  if (text.length > MAX_LENGTH || !hasRefusal(wordsOf(text).join(' '))) return false;
  const parts = partsOf(text, speaker, []);
  return parts.includes('refusal') && parts.every((kind) => kind === 'refusal' || kind === 'courtesy');
}

const OPENINGS: Kind[] = ['question', 'sequel', 'request'];
const CLAUSE_END = patternOf(['[,?]', ...GRAMMARS.map(({ and }) => and)].join('|'));

/** What each part of a message is. None at all if one of them is unknown or doubtful. */
function partsOf(text: string, speaker: Speaker, shown: Shown[]): Kind[] {
  if (text.length > MAX_LENGTH) return [];
  const { line, longestAt, saysNo, saysDrop } = phrasesIn(text, speaker, shown);
  const parts: Kind[] = saysNo(line) ? ['refusal'] : [];
  /** The kind of the question that is under way. A question mark after anything else is doubt: "yes?". */
  let asking: Kind | undefined;

  for (let at = 0; at < line.length; ) {
    if (line[at] === ',' || (line[at] === '?' && asking)) {
      if (line[at] === '?' && line[at + 2] !== '?') asking = undefined;
      at += 2;
      continue;
    }
    const { kind, said } = longestAt(at, asking === 'question' || asking === 'sequel' ? undefined : 'sequel') ?? {};
    if (!said || !kind || kind === 'doubt') return [];
    at += said.length + 1;
    if (OPENINGS.includes(kind)) {
      const rest = line.slice(at, at + line.slice(at).search(CLAUSE_END));
      if (saysDrop(rest) || !isHarmless(kind, said, rest)) return [];
      at += rest.length;
    }
    // "Can you confirm?" asks, and does not agree.
    parts.push(kind === 'agreement' && asking === 'plea' ? 'echo' : kind);
    if (kind === 'plea' || OPENINGS.includes(kind)) asking = kind;
    else if (kind !== 'courtesy' && asking !== 'plea') asking = undefined;
  }
  return parts;
}

const suggests = finderOf(({ suggestions }) => suggestions);
const amends = finderOf(({ amendments }) => amendments);
/** A time long past is no value for a call. */
const PAST = /#?\d+ year (ago|back)/g;
const VALUE = new RegExp(`\\d|\\b(${ANY_WEEKDAY}|morning|noon|afternoon|evening)\\b`);

/** Whether a question or a request leaves the shown calls as they are. `rest` is the free words after its opening. */
function isHarmless(kind: Kind, opening: string, rest: string): boolean {
  // "Tell me if they deliver" and "how long until it comes" set no condition.
  const clause = `${opening.replace(/\b(if|until|till|before)$|\bif\b/, '')} ${rest}`;
  if (/[^\p{L}\p{M}\p{N} #%_/$€£&-]/u.test(rest)) return false;
  // Nor does "and after that, my other order too" put off or replace anything.
  if (kind === 'request') {
    const added = clause.replace(/\b(after that|other|another)\b/g, '');
    return !objects(added) && !amends(added);
  }
  return !objects(clause) && !suggests(`${clause}?`) && !VALUE.test(tokensOf(clause).join(' ').replace(PAST, ''));
}
