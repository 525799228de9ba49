// Arguments and calls, shown exactly.
import type { Args, CallStatus, EndedCall } from '../../protocol/reply.js';
import { el } from './dom.js';

/** Characters that take no space or reorder their neighbours, and so could make one value look like another. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}]/gu;

export const STATUS_WORDS: Record<CallStatus, string> = {
  ok: 'done',
  failed: 'failed',
  denied: 'denied',
  unknown: 'outcome unknown',
  skipped: 'skipped',
};

export function exactly(value: unknown): string {
  const isPlain = typeof value === 'string' && value !== '' && value === value.trim();
  const text = isPlain ? value : JSON.stringify(value, null, 2);
  return text.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

export function argumentList(args: Args, missing: string[] = []) {
  const row = (name: string, value: HTMLElement) => el('div', '', el('dt', '', exactly(name)), value);
  return el(
    'dl',
    'arguments',
    ...Object.entries(args).map(([name, value]) => row(name, el('dd', '', exactly(value)))),
    ...missing.map((name) => row(name, el('dd', 'missing', 'missing'))),
  );
}

/** One line, which opens to show the arguments. */
export function callLine({ tool, args, status, cached }: EndedCall) {
  const outcome = el('span', 'outcome', cached ? 'cached' : STATUS_WORDS[status]);
  const detail = Object.keys(args).length > 0 ? argumentList(args) : el('p', 'hint', 'No arguments');
  return el('details', `call ${status}`, el('summary', '', el('code', '', tool), outcome), detail);
}
