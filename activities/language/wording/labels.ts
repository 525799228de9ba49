// What people are told that a tool or a parameter is called. It is never the name in the API.

import type { Schema, Tool } from '../../../protocol/tool.js';
import { isRawName, wordsOfName } from '../schema/names.js';
import { clippedLine, literal } from './literal.js';
import type { Voice } from './voice.js';

const MAX_LABEL = 160;

export const capitalised = (text: string) => text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());

/** A full stop ends the sentence only before a capital, and not after "e.g" or "nt". */
function firstSentenceOf(text = ''): string {
  const [sentence = ''] = text.trim().split(/\n|(?<!\b(?:e\.g|i\.e|nt|vs))\. (?=\p{Lu})/u, 1);
  return clippedLine(sentence, MAX_LABEL).replace(/[.:?]$/, '');
}

/** What a tool does, in a few words. */
export function actionOf(name: string, tool: Tool | undefined, voice: Voice): string {
  const summary = voice.label(name) ?? firstSentenceOf(tool?.description);
  // An operation with no summary is described by its route.
  const isForPeople = summary && summary !== name && !/^\w+ \//.test(summary);
  return capitalised(isForPeople ? summary : wordsOfName(name));
}

/** What to ask for. */
export function labelOf(name: string, schema: Schema, voice: Voice): string {
  const described = voice.label(name) ?? (firstSentenceOf(schema.description) || schema.title || name);
  return isRawName(name) ? described.replaceAll(name, wordsOfName(name)) : described;
}

/** What stands before a value. Unlike descriptions, names differ from each other; but a model may have made one up. */
export function captionOf(key: string, voice: Voice): string {
  const isName = /^\p{L}[\p{L}\p{N}_.-]*$/u.test(key) && literal(key) === key;
  return voice.label(key) ?? (isName ? capitalised(wordsOfName(key)) : literal(key.includes(':') ? `"${key}"` : key));
}
