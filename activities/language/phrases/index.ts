import { en, type Language } from './en.js';
import { et } from './et.js';
import { ru } from './ru.js';

export const BUILT_IN: Record<string, Language> = { en, et, ru };

/** The entry for a language such as `pt-BR`, or else for `pt`. */
export const languageFor = <Entry>(entries: Record<string, Entry>, language: string): Entry | undefined =>
  entries[language] ?? entries[language.replace(/-.*/, '')];
