// Words for calls that have not run: those that wait, and those that ended while waiting.
import type { Wait } from '../../../protocol/conversation.js';
import type { Args } from '../../../protocol/reply.js';
import type { Catalog } from '../../../protocol/tool.js';
import { actionOf } from './labels.js';
import { clippedLine, literal } from './literal.js';
import { outlineOf } from './outline.js';
import { type Said, type Voice, yesOrNo } from './voice.js';

/** The action with a few of its values: enough to tell two calls apart, and no basis for consent. */
export function mentionOf({ tool, args }: { tool: string; args: Args }, catalog: Catalog): string {
  const values = Object.values(args)
    .filter((value) => typeof value === 'number' || (typeof value === 'string' && value))
    .slice(0, 4)
    .map((value) => literal(clippedLine(String(value), 40)));
  return actionOf(tool, catalog.find(tool)) + (values.length > 0 ? ` (${values.join(', ')})` : '');
}

/** Shows every argument of every call that waits for the user, whole. */
export function confirmationOf(waits: Wait[], catalog: Catalog, voice: Voice): Said {
  const calls = waits
    .filter(({ waitingFor }) => waitingFor === 'user')
    .map(({ tool, args }) => {
      const heading = voice.say('confirm', { action: actionOf(tool, catalog.find(tool)) });
      return [heading, ...(Object.keys(args).length > 0 ? outlineOf(args, voice) : [])].join('\n');
    });
  const text = [...calls, voice.say(calls.length > 1 ? 'goAheadWithAll' : 'goAhead')].join('\n\n');
  return { text, buttons: yesOrNo(voice) };
}

export function waitingOf(waits: Wait[], catalog: Catalog, voice: Voice): Said {
  const lines = waits
    .filter(({ waitingFor }) => waitingFor !== 'user')
    .map((wait) =>
      voice.say(wait.waitingFor === 'approver' ? 'waitingForApprover' : 'waitingForClient', {
        action: mentionOf(wait, catalog),
      }),
    );
  return { text: lines.join('\n\n') };
}
