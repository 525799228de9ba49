import { LRUCache } from 'lru-cache';
import type { Config } from '../../../protocol/config/index.js';
import type { Conversation } from '../../../protocol/conversation.js';
import { BUILT_IN } from '../phrases/index.js';
import { readSmallTalk } from '../values/index.js';
import { directedLanguage } from './directive.js';
import type { Wording } from './wording.js';

const DEFAULT_LANGUAGE = 'en';
/** The detector reads no further than about this either. */
const SAMPLE_LENGTH = 400;
const WORDS_TO_CHANGE = 3;
/** A language that Errand has no words for needs more evidence: short English looks like many. */
const WORDS_FOR_OTHERS = 4;
/** The lead in score, which runs from 0 to 1, that counts as clear. */
const CLEAR_LEAD = 0.15;

export const languageIn = ({ language }: Pick<Conversation, 'language'>, config: Config) =>
  language ?? config.language ?? DEFAULT_LANGUAGE;

/** `standing` gives the team's instructions as they are now: those from a URL may change. */
export function createLanguageOf(config: Config, standing: () => string): Wording['languageOf'] {
  const spoken = [...new Set([...Object.keys(BUILT_IN), ...Object.keys(config.wording ?? {})])];
  const directives = new LRUCache<string, { language?: string }>({
    max: 16,
    memoMethod: (instructions) => ({ language: directedLanguage(instructions, spoken) }),
  });
  const directedBy = (instructions?: string) => (instructions ? directives.memo(instructions).language : undefined);

  return async ({ text, instructions }, { language: held, tasks, waits }) => {
    const forced = config.language ?? directedBy(instructions) ?? directedBy(standing());
    if (forced) return forced;
    if (held && (tasks.length > 0 || waits.length > 0)) return held;
    const fallback = held ?? DEFAULT_LANGUAGE;
    const talk = readSmallTalk(text, { language: fallback, wording: config.wording });
    // People say "hi" and "thanks" whatever language they are writing in.
    if (talk && (!held || talk.language !== 'en')) return talk.language;
    const words = wordsOf(text);
    if (words.length < (held ? WORDS_TO_CHANGE : 1)) return fallback;
    return byTelltales(words) ?? (await detect(words, spoken, fallback));
  };
}

/** Leaves out what belongs to no language: codes, addresses, and names, known by a capital inside a sentence. */
function wordsOf(text: string): string[] {
  const sample = text.slice(0, SAMPLE_LENGTH).replaceAll('’', "'");
  const words = sample.split(/\s+/).filter((word) => !/[\d@/_]/.test(word));
  const unnamed = words.filter((word, at) => !/^\p{Lu}/u.test(word) || /[.!?]$/.test(words[at - 1] ?? '.'));
  const kept = unnamed.length * 2 >= words.length ? unnamed : words;
  // Chinese and Japanese put no spaces between words.
  return (
    kept
      .join(' ')
      .toLowerCase()
      .match(/[\p{Script=Han}\p{Script=Hiragana}]{1,2}|[\p{L}\p{M}']+/gu) ?? []
  );
}

/** Most messages give their language away by a word, and then the detector's 80 MB are never loaded. */
function byTelltales(words: string[]): string | undefined {
  const [first, second] = Object.entries(BUILT_IN).filter(([, { telltale }]) =>
    words.some((word) => telltale.test(word)),
  );
  return second ? undefined : first?.[0];
}

async function detect(words: string[], spoken: string[], fallback: string): Promise<string> {
  const { eld } = await import('eld/extrasmall');
  const result = eld.detect(words.join(' '));
  const scores = result.getScores();
  const scoreOf = (language: string) => scores[language.replace(/-.*/, '')] ?? 0;
  const best = spoken.reduce((leader, language) => (scoreOf(language) > scoreOf(leader) ? language : leader), fallback);
  const leads = (language: string, other: string) => scoreOf(language) - scoreOf(other) >= CLEAR_LEAD;
  if (words.length >= WORDS_FOR_OTHERS && result.isReliable() && leads(result.language, best)) return result.language;
  return leads(best, fallback) ? best : fallback;
}
