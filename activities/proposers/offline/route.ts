// Which tool a sentence asks for, judged by its words alone.

import type { Tool } from '../../../protocol/tool.js';
import { synonymsOf } from '../../language/search/synonyms.js';
import { isAmong, partsOf, termsOf } from '../../language/search/terms.js';
import { toolIndexOf } from '../../language/search/tool-index.js';
import type { Speaker } from '../../language/values/index.js';
import { CLAUSE, HOW_MUCH } from './cues.js';
import { hasExamples, type Likeness, likenessesOf } from './examples.js';
import { slotsOf } from './slots.js';

export interface Route {
  tool: Tool;
  /** From 0 to 1, how much of the sentence the tool accounts for. */
  coverage: number;
  /** From 0 to 1, how much of the tool's name, or of its description's first sentence, the sentence holds. */
  named: number;
  /** The two together. */
  confidence: number;
  /** What routes are ranked by. The best by each measure, examples or search, has its own confidence here. */
  rank: number;
  /** The example that it is most like is a negation. */
  isComplaint?: boolean;
  /** The example that it is most like asks what, how or when. */
  isInquiry?: boolean;
}

/** Below this a tool is not even offered, and the message is out of scope. */
const OFFERED_FROM = { search: 0.34, examples: 0.25 };
/** Below this it is only offered. */
const SURE_FROM = { search: 0.4, examples: 0.5 };
/** It takes up to this much more where a tool has many examples, since any sentence is then like one of them. */
const SURER_IF_BROAD = 0.15;
/** A tool that ranks this near the best may be meant too. By examples, a second tool is mostly that of another clause. */
const RIVAL_SHARE = { search: 0.85, examples: 0.4 };
export const MAX_OFFERED = 4;
/** This like an example, a sentence is that example. */
const VERBATIM = 0.9;
/** A sentence that shares only small words, days and times with the examples must be this like one to have a route. */
const MIN_CLOSENESS_BY_SMALL_WORDS = 0.75;
/** What a match is worth if it is only of one clause. */
const CLAUSE_SHARE = 0.75;
/** What it loses by the share of words that no example has. With fewer examples than `BROAD_FROM`, those say less. */
const UNKNOWN_WORD_COST = 0.7;
const BROAD_FROM = 30;
const MAX_CLAUSES = 6;
/** The part of the confidence that comes from the tool's name. */
const NAME_WEIGHT = 0.35;
const CANDIDATES = 32;
const MAX_SUMMARY_LENGTH = 200;
/** Where a read and a write fit equally well, the read is the safer mistake. */
const WRITE_HANDICAP = 0.85;
/** "How do I book?" shares as much with `cancelBooking` as with `bookVisit`, but who wants a thing undone says so. */
const UNDOING = new Set(termsOf('cancel revoke delete remove erase undo refund'));
const UNASKED_UNDOING_HANDICAP = 0.6;
/** These may tell tools apart, but are no reason to call one: "find me a unicorn" is not for `findSlots`. */
const VAGUE = new Set(
  termsOf(`find list search fetch check look see view read retrieve display help make use info information data
    today tomorrow yesterday next last otsi otsin leia vaata kuva andmed teave täna homme eile aasta aastal
    найди найти список проверь посмотреть информация данные сегодня завтра вчера`),
);
/** Codes, amounts and addresses are values, which say little about the tool. */
const VALUE = /(?<!\S)(?=\S{0,40}[\d@])\S+/g;

/** A name within a sentence may be the tool's subject, or just a value. */
const PROPER_NAME = /(?<=[\p{L},] )\p{Lu}\p{L}+/gu;

const subjectOf = (text: string) => termsOf(text).filter((term) => !VAGUE.has(term));

const undoes = (terms: string[]) => terms.some((term) => UNDOING.has(term));

function handicapOf({ name, effect }: Tool, said: string[], named: number): number {
  if (effect === 'read') return 1;
  // A sentence that holds the whole of a description may say so in another language than the name.
  return named < 1 && undoes(termsOf(name)) && !undoes(said) ? UNASKED_UNDOING_HANDICAP : WRITE_HANDICAP;
}

/** A name may say little, or be in another language than the description and the user. */
function namedShare({ name, description }: Tool, said: string[]): number {
  const shareOf = (terms: string[]) => terms.filter((term) => isAmong(said, term)).length / Math.max(terms.length, 1);
  const summary = subjectOf(description.slice(0, MAX_SUMMARY_LENGTH).split(/[.\n]/, 1)[0] ?? '');
  return Math.max(shareOf(subjectOf(name)), shareOf(summary));
}

const breadthOf = ({ override }: Tool) => Math.min(1, (override.examples?.length ?? 0) / BROAD_FROM);

const ofClause = (likeness: Likeness): Likeness => ({
  ...likeness,
  confidence: likeness.confidence * CLAUSE_SHARE,
  closeness: likeness.closeness * CLAUSE_SHARE,
});

/** "Is my pizza ready?" is very like "is my bike ready?". Only as a free-text value is an unknown word no reason for doubt. */
function routeOf({ closeness: named, unknownShare, ...likeness }: Likeness): Route {
  const doubt = slotsOf(likeness.tool).some(({ kind }) => kind === 'text') ? 0 : unknownShare;
  const confidence = likeness.confidence * (1 - UNKNOWN_WORD_COST * doubt * breadthOf(likeness.tool));
  return { ...likeness, named, confidence, rank: confidence };
}

/** The tools that `text` may be asking for, best first. None, if it is out of scope. */
export function routesFor(tools: readonly Tool[], text: string, speaker: Speaker): Route[] {
  // The request may be one clause of a story: "I left my bike with you, is it done yet?"
  const clauses = text.match(CLAUSE) ?? [];
  const asksNothing = (clause: string) => termsOf(clause.replace(VALUE, ' ')).length === 0 && /\d/.test(clause);
  // Alone, "R-1042" would be a lookup, but not in "cancel my booking, R-1042".
  const parts = clauses.length > 1 && clauses.length <= MAX_CLAUSES ? clauses.filter((each) => !asksNothing(each)) : [];
  const byExamples = [text, ...parts].flatMap((part, n) =>
    likenessesOf(tools, part, speaker)
      .filter(({ isOnTopic, closeness }) => isOnTopic || (n === 0 && closeness >= MIN_CLOSENESS_BY_SMALL_WORDS))
      .map((likeness) => (n === 0 ? likeness : ofClause(likeness)))
      .filter(({ confidence }) => confidence >= OFFERED_FROM.examples)
      .map(routeOf),
  );
  const routes = [...byExamples, ...searchFor(tools, text)];
  routes.sort((a, b) => b.rank - a.rank);
  return routes.filter((route, n) => routes.findIndex(({ tool }) => tool === route.tool) === n);
}

export const isVerbatim = ({ tool, named }: Route) => hasExamples(tool) && named > VERBATIM;

/** The tools to choose from, if the best of `routes` is too weak or has a rival. */
export function doubtsAmong(routes: Route[]): Tool[] | undefined {
  const [best, second] = routes;
  const measure = best && hasExamples(best.tool) ? 'examples' : 'search';
  const isWeak = best && best.confidence < SURE_FROM[measure] + SURER_IF_BROAD * breadthOf(best.tool);
  const hasRival =
    best && second && (isVerbatim(best) ? isVerbatim(second) : second.rank >= RIVAL_SHARE[measure] * best.rank);
  return isWeak || hasRival ? routes.slice(0, MAX_OFFERED).map(({ tool }) => tool) : undefined;
}

/** The tools with no examples, by their names, descriptions and parameters. */
function searchFor(tools: readonly Tool[], text: string): Route[] {
  const index = toolIndexOf(tools);
  const words = text.replace(HOW_MUCH, 'price').replace(VALUE, ' ');
  const said = subjectOf(words).flatMap((term) => [...partsOf(term), ...synonymsOf(term)]);
  const coveragesOf = (text: string) =>
    new Map(index.search(text, VAGUE).map(({ item, coverage }) => [item, coverage]));
  const readings = [...new Set([words, words.replace(PROPER_NAME, '')])].map(coveragesOf);
  const routes = index
    .search(words)
    .filter(({ item }) => !hasExamples(item))
    .slice(0, CANDIDATES)
    .map(({ item: tool, score }) => {
      const coverage = Math.max(...readings.map((coverages) => coverages.get(tool) ?? 0));
      const named = namedShare(tool, said);
      const confidence = (1 - NAME_WEIGHT) * coverage + NAME_WEIGHT * named;
      return {
        tool,
        coverage,
        named,
        confidence,
        score: score * (1 + named) * handicapOf(tool, said, named),
      };
    });
  const found = routes.filter(({ confidence }) => confidence >= OFFERED_FROM.search).sort((a, b) => b.score - a.score);
  const [best] = found;
  return best ? found.map(({ score, ...route }) => ({ ...route, rank: (best.confidence * score) / best.score })) : [];
}
