// Finds the listed phrase that stands at a place in a message.

import { escapeRegExp } from '../../../../support/text.js';
import { GRAMMARS, type Grammar } from '../../phrases/agreement/index.js';
import { languageFor } from '../../phrases/index.js';
import type { Speaker } from '../reading.js';
import { ownWords, type Role, type Shown } from './own-words.js';
import { patternOf, wordsOf } from './words.js';

export type Kind = keyof Grammar['phrases'];

/** Of two phrases of one length, the kind that comes first here is meant. Chatter is the last resort. */
const KINDS: Kind[] = [
  'refusal',
  'doubt',
  'assent',
  'agreement',
  'courtesy',
  'echo',
  'request',
  'remark',
  'plea',
  'question',
  'sequel',
  'chatter',
];
const ROLE = /ANYVERB|VERB|DEED|THING|CODE|WANTED|MAKE|NEW/g;
const BUILT_IN = KINDS.flatMap((kind) =>
  GRAMMARS.flatMap(({ phrases }) => phrases[kind].map((source) => ({ kind, source }))),
);

/** With no choices it matches nothing. */
const oneOf = (choices: string[]) => `(?:${choices.join('|') || '(?!)'})`;

function listed(phrases: string[] = []): string {
  const lines = phrases.map((phrase) =>
    wordsOf(phrase)
      .join(' ')
      .replace(/( ,)+$/, ''),
  );
  return oneOf(
    lines
      .filter(Boolean)
      .sort((a, b) => b.length - a.length)
      .map(escapeRegExp),
  );
}

export function phrasesIn(text: string, { wording = {}, language }: Speaker, shown: Shown[]) {
  const words = wordsOf(text);
  const line = `${words.join(' ')} , `;
  const { yes, no, drop, thanks } = languageFor(wording, language) ?? {};
  const wordsIn = ownWords(words, shown);
  const phrases = [
    { kind: 'refusal' as const, source: listed(no) },
    { kind: 'agreement' as const, source: listed(yes) },
    ...BUILT_IN.map(({ kind, source }) => ({
      kind,
      source: source.replace(ROLE, (role) => oneOf(wordsIn(role as Role))),
    })),
    { kind: 'courtesy' as const, source: listed(thanks) },
  ].map(({ kind, source }) => ({ kind, pattern: patternOf(source, 'y') }));

  return {
    /** The message's words and marks, with a space after each. */
    line,
    /** Whether a part of the line has one of the configuration's `no` words. Those inside a `yes` phrase do not count. */
    saysNo: (part: string) => patternOf(listed(no)).test(part.replace(patternOf(listed(yes), 'g'), ',')),
    saysDrop: (part: string) => patternOf(listed(drop)).test(part),
    longestAt(at: number, except?: Kind) {
      const found = phrases.flatMap(({ kind, pattern }) => {
        pattern.lastIndex = at;
        const [said] = kind === except ? [] : (pattern.exec(line) ?? []);
        return said ? [{ kind, said }] : [];
      });
      // The "cancel" of "and cancel B too" is no agreement to cancel A.
      const isRequest = found.some(({ kind }) => kind === 'request');
      const [longest] = found
        .filter(({ kind }) => kind !== 'chatter' && !(isRequest && (kind === 'agreement' || kind === 'echo')))
        .sort((a, b) => b.said.length - a.said.length);
      return longest ?? found[0];
    },
  };
}
