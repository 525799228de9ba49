// How the desk words reasons, times and amounts.
import type { Reason } from '../../../protocol/attention.js';
import type { ListedConversation } from '../../../protocol/staff.js';
import { el } from '../dom.js';

const REASON_WORDS: Record<Reason, string> = {
  approval: 'Approval',
  handover: 'Wants a person',
  unknown_write: 'Unknown write',
  error: 'Error',
  failing_push: 'Push failing',
};

export const badgesOf = ({ reasons, takenBy }: ListedConversation) =>
  reasons.map((reason) =>
    reason === 'handover' && takenBy
      ? el('span', 'badge', `With ${takenBy}`)
      : el('span', `badge ${reason}`, REASON_WORDS[reason]),
  );

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function spanOf(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['ms', 1];
  return `${Number((ms / size).toFixed(ms < 10 * size ? 1 : 0))} ${unit}`;
}

export function ageOf(at: number): string {
  const minutes = Math.floor((Date.now() - at) / 60_000);
  return minutes < 1 ? 'just now' : spanOf(minutes * 60_000);
}

export const clock = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });
