// The words that a user agrees to: the team's template, and every argument that it leaves out.
import type { Wait } from '../../../protocol/call.js';
import type { Config } from '../../../protocol/config/index.js';
import type { Catalog } from '../../../protocol/tool.js';
import { hashOf } from '../../../support/hash.js';
import { isObject } from '../../../support/json.js';
import { actionOf } from './labels.js';
import { literal } from './literal.js';
import { outlineOf } from './outline.js';
import { QUESTION } from './question.js';
import { parseTemplates } from './templates.js';
import { type Said, type Voice, voiceOf, yesOrNo } from './voice.js';
import type { Wording } from './wording.js';

/** A value may come from the user or the model, so it must not pass for the template's own words or markup. */
function shownValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(shownValue).join(', ');
  if (value === null || value === undefined || value === '') return '';
  return literal(typeof value === 'object' ? JSON.stringify(value) : String(value));
}

export function createConfirmations(config: Config, catalog: Catalog) {
  const templates = parseTemplates(catalog.tools, 'confirmation', { outputEscape: shownValue });

  const summaryOf: Wording['summaryOf'] = ({ tool, args, facts, names, language }) => {
    const { watched, unread } = watchReads(args);
    const text = templates.render(tool, language, { args: watched, facts });
    const listed = text ? unread() : args;
    const voice = voiceOf(config, language);
    const lines = Object.keys(listed ?? {}).length > 0 ? outlineOf(listed, voice, { names }) : [];
    return [text ?? actionOf(tool, catalog.find(tool), voice), ...lines].join('\n');
  };

  const readingOf: Wording['readingOf'] = ({ tool, args, facts }) => {
    const texts = templates.languagesOf(tool).map((language) => templates.render(tool, language, { args, facts }));
    return texts.length > 0 ? hashOf(texts) : undefined;
  };

  /** Shows every call that waits for the user, whole. */
  function confirmationOf(waits: Wait[], voice: Voice, again?: true): Said {
    const calls = waits.map(
      ({ tool, args, summary = summaryOf({ tool, args, facts: {}, names: {}, language: voice.language }) }) => {
        const action = actionOf(tool, catalog.find(tool), voice);
        // A template brings its own heading.
        return `${summary}\n`.startsWith(`${action}\n`)
          ? voice.say('confirm', { action }) + summary.slice(action.length)
          : summary;
      },
    );
    const hasAsked =
      calls.length === 1 &&
      templates.languagesOf(waits[0]?.tool ?? '').length > 0 &&
      QUESTION.test(calls[0]?.slice(-1) ?? '');
    const closing = [
      !hasAsked && voice.say(calls.length > 1 ? 'goAheadWithAll' : 'goAhead'),
      again && voice.say('howToAnswer', { yes: voice.word('yes'), no: voice.word('no') }),
    ];
    return {
      text: [...calls, closing.filter(Boolean).join(' ')].filter(Boolean).join('\n\n'),
      buttons: yesOrNo(voice),
    };
  }

  return { summaryOf, readingOf, confirmationOf };
}

/** Finds out which values a template really reads for these arguments, since a branch that is not taken shows none. */
function watchReads(args: object) {
  const read = new Map<object, Set<PropertyKey>>();
  const watch = (target: object): object =>
    new Proxy(target, {
      get(_, key) {
        read.set(target, (read.get(target) ?? new Set()).add(key));
        const value: unknown = Reflect.get(target, key);
        return typeof value === 'object' && value !== null ? watch(value) : value;
      },
    });

  /** What is left of a value that was read. A list is left whole or not at all, and a removal is always left. */
  function rest(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value === null ? null : undefined;
    const left = Object.entries(value)
      .map(([key, child]) => [key, read.get(value)?.has(key) ? rest(child) : child])
      .filter(([, child]) => child !== undefined);
    if (left.length === 0) return undefined;
    return isObject(value) ? Object.fromEntries(left) : value;
  }
  return { watched: watch(args), unread: () => rest(args) };
}
