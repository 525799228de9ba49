// Whether a message agrees to a confirmation. A wrong approval is far worse than asking again, so every part of the
// message must be something that is known to be harmless. Only a question or a further request has room for other words.

import { escapeRegExp } from '../../../support/text.js';
import { GRAMMARS, type Grammar } from '../phrases/agreement/index.js';
import { languageFor } from '../phrases/index.js';
import { ownWords, type Role, type Shown } from './agreement/own-words.js';
import { finderOf, objects, patternOf, wordsOf } from './agreement/words.js';
import type { Speaker } from './reading.js';
import { ANY_WEEKDAY, tokensOf } from './vocabulary.js';

/** A longer message says too much for rules to vouch for. */
const MAX_LENGTH = 600;

type Kind = keyof Grammar['phrases'];
type Phrase = { kind: Kind; pattern: RegExp };

/** Of two phrases of one length, the kind that comes first here is meant. */
const KINDS: Kind[] = ['doubt', 'agreement', 'courtesy', 'request', 'remark', 'plea', 'question', 'sequel'];
const ROLE = /VERB|ECHO|DEED|THING|CODE|MAKE|NEW/g;
const CLAUSE_END = patternOf(['[,?]', ...GRAMMARS.map(({ and }) => and)].join('|'));
const VALUE = new RegExp(`\\d|\\b(${ANY_WEEKDAY})\\b`);

const suggests = finderOf(({ suggestions }) => suggestions);
const amends = finderOf(({ amendments }) => amendments);

/**
 * `only`: nothing but agreement, courtesy and the confirmation's own words. `more`: agreement beside a question or a
 * further request, with no refusal, change, condition, doubt or delay.
 */
export function readAgreement(text: string, speaker: Speaker, shown: Shown[]): 'only' | 'more' | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const words = wordsOf(text);
  const line = `${words.join(' ')} , `;
  const { yes, no, drop, thanks } = languageFor(speaker.wording ?? {}, speaker.language) ?? {};
  const [agrees, refuses] = [listed(yes), listed(no)];
  if (patternOf(refuses).test(line.replace(patternOf(`(?!(?:${refuses}) , )(?:${agrees})`, 'g'), ',')))
    return undefined;
  const drops = patternOf(listed(drop));
  const phrases: Phrase[] = [
    { kind: 'agreement', pattern: patternOf(agrees, 'y') },
    ...builtInPhrases(ownWords(words, shown)),
    { kind: 'courtesy', pattern: patternOf(listed(thanks), 'y') },
  ];

  let [agreed, more, asking, pleading] = [false, false, false, false];
  for (let at = 0; at < line.length; ) {
    if (line[at] === ',' || (line[at] === '?' && (asking || pleading))) {
      if (line[at] === '?') [asking, pleading] = [false, false];
      at += 2;
      continue;
    }
    const phrase = longestAt(
      line,
      at,
      phrases.filter(({ kind }) => asking || kind !== 'sequel'),
    );
    if (!phrase || phrase.kind === 'doubt') return undefined;
    const { kind, said } = phrase;
    at += said.length + 1;
    if (kind === 'agreement') [agreed, asking] = [agreed || !pleading, false];
    else if (kind === 'plea') pleading = true;
    else if (kind !== 'courtesy' && kind !== 'remark') {
      const rest = line.slice(at, at + line.slice(at).search(CLAUSE_END));
      if (drops.test(rest) || !isHarmless(kind, said, rest)) return undefined;
      at += rest.length;
      asking = true;
    }
    more ||= kind !== 'agreement' && kind !== 'courtesy';
  }
  if (!agreed) return undefined;
  return more ? 'more' : 'only';
}

/** A pattern for the phrases of a list in the configuration, the longest first. */
function listed(phrases: string[] = []): string {
  const sources = phrases
    .map((phrase) =>
      escapeRegExp(
        wordsOf(phrase)
          .join(' ')
          .replace(/( ,)+$/, ''),
      ),
    )
    .filter(Boolean);
  return sources.sort((a, b) => b.length - a.length).join('|') || '(?!)';
}

const SOURCES = KINDS.flatMap((kind) =>
  GRAMMARS.flatMap(({ phrases }) => phrases[kind].map((source) => ({ kind, source }))),
);

const builtInPhrases = (wordsIn: (role: Role) => string[]): Phrase[] =>
  SOURCES.map(({ kind, source }) => ({
    kind,
    pattern: patternOf(
      source.replace(ROLE, (role) => `(?:${wordsIn(role as Role).join('|') || '(?!)'})`),
      'y',
    ),
  }));

function longestAt(line: string, at: number, phrases: Phrase[]) {
  let longest: { kind: Kind; said: string } | undefined;
  for (const { kind, pattern } of phrases) {
    pattern.lastIndex = at;
    const [said = ''] = pattern.exec(line) ?? [];
    if (said.length > (longest?.said.length ?? 0)) longest = { kind, said };
  }
  return longest;
}

/** Whether the free words after the opening of a question or a request leave the shown calls as they are. */
function isHarmless(kind: Kind, opening: string, rest: string): boolean {
  const clause = `${opening.replace(/\bif\b/, 'whether')} ${rest}`;
  if (objects(clause) || /[^\p{L}\p{M}\p{N} #%_/$€£&-]/u.test(rest)) return false;
  if (kind === 'request') return !amends(clause);
  return !suggests(`${opening.split(' ').at(-1)} ${rest}?`) && !VALUE.test(tokensOf(rest).join(' '));
}
