// Words for calls that have not run: those that wait, and those that ended while waiting.
import type { Wait } from '../../../protocol/call.js';
import type { Args } from '../../../protocol/reply.js';
import type { Catalog } from '../../../protocol/tool.js';
import { actionOf } from './labels.js';
import { clippedLine, literal } from './literal.js';
import type { Said, Voice } from './voice.js';

/** The action with a few of its values: enough to tell two calls apart, and no basis for consent. */
export function mentionOf({ tool, args }: { tool: string; args: Args }, catalog: Catalog, voice: Voice): string {
  const values = Object.values(args)
    .filter((value) => typeof value === 'number' || (typeof value === 'string' && value))
    .slice(0, 4)
    .map((value) => literal(clippedLine(voice.choice(String(value)), 40)));
  return actionOf(tool, catalog.find(tool), voice) + (values.length > 0 ? ` (${values.join(', ')})` : '');
}

const WAITING = { approver: 'waitingForApprover', client: 'waitingForClient', job: 'waitingForJob' } as const;

export function waitingOf(waits: Wait[], catalog: Catalog, voice: Voice): Said {
  const lines = waits.flatMap((wait) =>
    wait.waitingFor === 'user' ? [] : voice.say(WAITING[wait.waitingFor], { action: mentionOf(wait, catalog, voice) }),
  );
  return { text: lines.join('\n\n') };
}
