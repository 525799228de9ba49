// Which tool a sentence asks for, judged by its words alone.
import { termsOf } from '../search/terms.js';
import { toolIndexOf } from '../search/tool-index.js';
import type { Tool } from '../tools/tool.js';

export interface Route {
  tool: Tool;
  /** From 0 to 1, how much of the sentence the tool accounts for. */
  coverage: number;
  /** From 0 to 1, how much of the tool's name the sentence holds. */
  named: number;
  /** The two together. */
  confidence: number;
}

const MIN_CONFIDENCE = 0.25;
/** The part of the confidence that comes from the tool's name. */
const NAME_WEIGHT = 0.35;
const CANDIDATES = 8;
/** Where a read and a write fit equally well, the read is the safer mistake. */
const WRITE_HANDICAP = 0.85;
/** These tell tools apart, but are no reason to call one: "find me a unicorn" is not for `findSlots`. */
const VAGUE = new Set(
  termsOf(`find list search fetch check look see view read retrieve display help make use info information data
    otsi leia vaata info andmed найди найти список проверь посмотреть информация данные`),
);
/** Codes, amounts and addresses are values, which say little about the tool. */
const VALUE = /(?<!\S)(?=\S{0,40}[\d@])\S+/g;

const subjectOf = (text: string) => termsOf(text).filter((term) => !VAGUE.has(term));

/** The tools that `text` may be asking for, best first. None, if it is out of scope. */
export function routesFor(tools: readonly Tool[], text: string): Route[] {
  const index = toolIndexOf(tools);
  const words = text.replace(VALUE, ' ');
  const subject = new Set(subjectOf(words));
  const coverages = new Map(index.search(words, VAGUE).map(({ item, coverage }) => [item, coverage]));
  const routes = index
    .search(text)
    .slice(0, CANDIDATES)
    .map(({ item: tool, score }) => {
      const coverage = coverages.get(tool) ?? 0;
      const name = subjectOf(tool.name);
      const named = name.filter((term) => subject.has(term)).length / Math.max(name.length, 1);
      return {
        tool,
        coverage,
        named,
        confidence: (1 - NAME_WEIGHT) * coverage + NAME_WEIGHT * named,
        score: score * (1 + named / 2) * (tool.effect === 'write' ? WRITE_HANDICAP : 1),
      };
    });
  return routes.filter(({ confidence }) => confidence >= MIN_CONFIDENCE).sort((a, b) => b.score - a.score);
}
