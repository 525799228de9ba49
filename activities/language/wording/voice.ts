import type { Config } from '../../../protocol/config/index.js';
import type { Choice } from '../../../protocol/policy.js';
import type { Button } from '../../../protocol/reply.js';
import { UsageError } from '../../../support/errors.js';
import { own } from '../../../support/json.js';
import { nearest } from '../../../support/nearest.js';
import { en, type PhraseName } from '../phrases/en.js';
import { fluentQuestion } from '../phrases/en-question.js';
import { BUILT_IN, languageFor } from '../phrases/index.js';

/** Errand's words in one language, with the configuration's laid over them. */
export interface Voice {
  language: string;
  say(name: PhraseName, values?: Record<string, string | number>): string;
  /** Asks for one thing. */
  ask(question: string): string;
  /** The usual way to give this answer. Sent back as a message, it is read as one. */
  word(answer: 'yes' | 'no' | 'drop' | 'refresh'): string;
  /** What the configuration calls a parameter or a tool. */
  label(name: string): string | undefined;
  /** What the configuration calls a choice, or else the choice itself. */
  choice(value: Choice): string;
  /** A policy's `else`, in this language if the configuration has it so. */
  reason(written: string): string;
}

/** A piece of a reply. */
export interface Said {
  text: string;
  buttons?: Button[];
}

const PLACEHOLDER = /\{(\w+)\}/g;
/** By phrase, a placeholder that only adds detail, so that a rewording may leave it out. */
const OPTIONAL: Partial<Record<PhraseName, string>> = { badEdit: '{parameters}' };

export function voiceOf({ wording = {} }: Config, language: string): Voice {
  const builtIn = languageFor(BUILT_IN, language) ?? en;
  const { phrases, labels, values, reasons, ...words } = languageFor(wording, language) ?? {};
  const say: Voice['say'] = (name, fillings = {}) =>
    (phrases?.[name] ?? builtIn.phrases[name]).replace(PLACEHOLDER, (_, key) => String(fillings[key]));
  return {
    language,
    say,
    ask: (question) => (builtIn === en && !phrases?.ask && fluentQuestion(question)) || say('ask', { question }),
    word: (answer) => words[answer]?.[0] ?? builtIn[answer][0] ?? answer,
    label: (name) => own(labels, name),
    choice: (value) => own(values, String(value))?.[0] ?? String(value),
    reason: (written) => own(reasons, written) ?? written,
  };
}

export const buttonFor = (voice: Voice, answer: Parameters<Voice['word']>[0]): Button => ({
  title: voice.word(answer),
  payload: voice.word(answer),
});

export const yesOrNo = (voice: Voice) => [buttonFor(voice, 'yes'), buttonFor(voice, 'no')];

/** Refuses a configured phrase that Errand never says, or that has other placeholders than the built-in one. */
export function checkPhrases({ wording = {} }: Config): void {
  const known = new Map(Object.entries(en.phrases));
  const placeholdersOf = (text: string) => [...new Set(text.match(PLACEHOLDER))].sort().join(' and ');
  for (const [language, { phrases = {} }] of Object.entries(wording)) {
    for (const [name, text] of Object.entries(phrases)) {
      const key = `wording.${language}.phrases.${name}`;
      const builtIn = known.get(name);
      if (builtIn === undefined) {
        const meant = nearest(name, known.keys());
        throw new UsageError(`${key} is not a phrase. ${meant ? `Did you mean ${meant}?` : 'See docs/dialogue.md.'}`);
      }
      if (placeholdersOf(text + (own(OPTIONAL, name) ?? '')) !== placeholdersOf(builtIn)) {
        throw new UsageError(`${key} must have ${placeholdersOf(builtIn) || 'no placeholder'}, as in: ${builtIn}`);
      }
    }
  }
}
