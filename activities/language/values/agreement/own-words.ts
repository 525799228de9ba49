// Which words of an answer are the confirmation's own.
import type { Args } from '../../../../protocol/reply.js';
import { type Action, any, GRAMMARS, type Grammar } from '../../phrases/agreement/index.js';
import { wordsOfName } from '../../schema/names.js';
import { finderOf, objects, wordsOf } from './words.js';

/** One call of a confirmation. */
export interface Shown {
  name: string;
  summary: string;
  /** The Liquid source of its `confirmation`. */
  template?: string;
  /** With these, an answer may repeat an id: "yes, cancel A-1001". */
  args?: Args;
}

/** The placeholders of a grammar's phrases. */
export type Role = 'VERB' | 'DEED' | 'ANYVERB' | 'THING' | 'CODE' | 'WANTED' | 'MAKE' | 'NEW';

const UNDOING: Action[] = ['cancel', 'remove', 'refund', 'return', 'exchange'];
const MAKING: Action[] = ['book', 'buy', 'pay', 'send', 'make'];
const undoes = (action: Action) => UNDOING.includes(action);

const PREPOSITION = /^(for|with|without|of|to|from|in|on|by|that|and|or|[,(])$/;
/** How a summary may begin if not with its verb. */
const NO_VERB = /^(.{0,2}|the|this|these|that|you|used?|see|это|этот)$/;

const ACTIONS = [...UNDOING, ...MAKING, 'change' as const].map((action) => ({
  action,
  isVerb: finderOf(({ actions }) => actions[action][0]),
  isNoun: finderOf(({ actions }) => actions[action][1]),
}));
const askedBy = (word: string) => ACTIONS.filter(({ isVerb }) => isVerb(word)).map(({ action }) => action);
const namedBy = (word: string) => ACTIONS.filter(({ isNoun }) => isNoun(word)).map(({ action }) => action);
const share = (some: Action[], others: Action[]) => some.some((action) => others.includes(action));

function endingOf(...kinds: (keyof Grammar['endings'])[]) {
  return new RegExp(`^${any('', ...GRAMMARS.flatMap(({ endings }) => kinds.map((kind) => endings[kind])))}$`, 'u');
}
const ENDINGS = { asking: endingOf('verb'), verbal: endingOf('verb', 'deed'), noun: endingOf('noun') };

/** Whether two words are one stem, each with an ending of its kind. */
function inflects(word: string, ending: RegExp, other: string, otherEnding = ending): boolean {
  for (let stem = 3; stem <= word.length && other.startsWith(word.slice(0, stem)); stem++) {
    if (ending.test(word.slice(stem)) && otherEnding.test(other.slice(stem))) return true;
  }
  return false;
}

/** What a template always says. Text inside a block, such as either branch of an `if`, may not have been shown. */
function literalOf(template: string): string {
  let depth = 0;
  const parts = template.split(/(\{\{[^}]*\}\}|\{%[^%]*%\})/).map((part) => {
    if (/^\{%-?\s*(if|unless|case|for|comment|capture|tablerow)\b/.test(part)) depth++;
    if (/^\{%-?\s*end(?!raw)/.test(part)) depth--;
    return depth > 0 || /^\{[{%]/.test(part) ? ' ' : part;
  });
  return parts.join('');
}

/** In "Refund the lamp, not the delivery" and "Say no to keep the order", what follows the objection is not on offer. */
const offeredIn = (text: string) =>
  text.split(/[.!?\n]/).flatMap((sentence) => {
    const words = wordsOf(sentence).filter((word) => /^\p{L}+$/u.test(word));
    const end = words.findIndex((word) => (objects(word) || word === 'or') && askedBy(word).length === 0);
    return end < 0 ? words : words.slice(0, end);
  });

/** `cancelBooking` cancels and does not book, while `createBooking` books and `order_cancel` cancels. */
function actionsIn(title: string[]): Action[] {
  const end = title.findIndex((word) => PREPOSITION.test(word));
  const [head = '', ...rest] = end < 0 ? title : title.slice(0, end);
  const last = rest.at(-1) ?? '';
  if (share(namedBy(head), MAKING) && share([...askedBy(last), ...namedBy(last)], [...UNDOING, 'change'])) {
    return [...askedBy(last), ...namedBy(last)];
  }
  if (!askedBy(head).includes('make')) return askedBy(head);
  const undoing = new Set(rest.flatMap((word) => [...askedBy(word), ...namedBy(word)]).filter(undoes));
  if (undoing.size > 0) return undoing.size === 1 ? [...undoing] : [];
  return ['make', ...namedBy(last)];
}

function rolesIn({ name, summary, template = '', args = {} }: Shown): (word: string) => Record<Role, boolean> {
  const named = wordsOf(wordsOfName(name));
  const described = wordsOf(summary);
  const own = [...named, ...offeredIn(summary), ...offeredIn(literalOf(template))];
  const [head = ''] = described.length > 0 ? described : named;
  // The "order" of `order_archive` is no verb.
  const byName = share(namedBy(named[0] ?? ''), MAKING) ? actionsIn(named).filter(undoes) : actionsIn(named);
  const all = [...actionsIn(described), ...byName];
  const actions = all.some(undoes) ? all.filter((action) => !MAKING.includes(action)) : all;
  const makes = share(actions, MAKING);
  const ids = Object.values(args).flatMap((value) =>
    typeof value === 'object' ? [] : wordsOf(String(value).replace(/^#/, '')).join(' '),
  );

  return (word) => {
    const [asked, deeds] = [askedBy(word), namedBy(word)];
    const isHead = asked.length + deeds.length === 0 && !NO_VERB.test(head) && inflects(word, ENDINGS.verbal, head);
    const isVerb = share(asked, actions) || (isHead && inflects(word, ENDINGS.asking, head, ENDINGS.verbal));
    // "Change it" and "stop it" may be said of the confirmation itself.
    const isTwoEdged = asked.includes('change') || (isHead && objects(word));
    return {
      VERB: isVerb && !isTwoEdged && !(asked.includes('make') && asked.length === 1),
      ANYVERB: isVerb,
      DEED: share(deeds, actions) || (isHead && !isTwoEdged),
      THING:
        !objects(word) &&
        ![...asked, ...deeds].some(undoes) &&
        own.some((other) => inflects(word, ENDINGS.noun, other)),
      CODE: word.length > 3 && /\d/.test(word) && ids.includes(word),
      WANTED: makes,
      MAKE: makes && share(asked, MAKING),
      NEW: makes && share(deeds, MAKING),
    };
  };
}

/**
 * For each role, the words that have it in every call shown. A word that fits only some of them picks among them, as
 * "cancel the flight" does beside a hotel.
 */
export function ownWords(words: string[], shown: Shown[]): (role: Role) => string[] {
  const calls = shown.map(rolesIn);
  const roles = [...new Set(words)]
    .filter((word) => /^[\p{L}\p{N}_-]+$/u.test(word))
    .map((word) => ({ word, inCalls: calls.map((of) => of(word)) }));
  return (role) =>
    roles.filter(({ inCalls }) => inCalls.length > 0 && inCalls.every((has) => has[role])).map(({ word }) => word);
}
