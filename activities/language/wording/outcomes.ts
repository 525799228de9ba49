// Words for calls that have run.
import type { CallOutcome, FaultKind } from '../../../protocol/call.js';
import type { PhraseName } from '../phrases/en.js';
import { clippedLine, literal } from './literal.js';
import { outlineOf } from './outline.js';
import { resultValueOf } from './result-value.js';
import { buttonFor, type Said, type Voice } from './voice.js';

const MAX_LINES = 40;
const MAX_TEXT = 400;
const MAX_DEPTH = 8;
const MINUTE = 60_000;

const REASONS: Record<Exclude<FaultKind, 'unsettled' | 'reported'>, PhraseName> = {
  invalid: 'faultInvalid',
  unauthorized: 'faultUnauthorized',
  not_found: 'faultNotFound',
  conflict: 'faultConflict',
  rate_limited: 'faultRateLimited',
  unavailable: 'faultUnavailable',
  timeout: 'faultTimeout',
  too_large: 'faultTooLarge',
  paused: 'faultPaused',
  changed: 'faultChanged',
  refused: 'faultRefused',
  unchecked: 'faultUnchecked',
  running: 'faultRunning',
  made: 'faultMade',
  earlier: 'faultEarlier',
};

/** Why a call has no result. */
export function failureOf({ status, fault, reason: stated }: CallOutcome, action: string, voice: Voice): string {
  if (status === 'unknown' || fault === 'unsettled') return voice.say('unknown', { action });
  const reason = (stated && voice.reason(stated)) ?? (fault && fault !== 'reported' ? voice.say(REASONS[fault]) : '');
  if (status === 'failed') return voice.say('failed', { action, reason }).trim();
  return `${voice.say(status === 'denied' && !fault ? 'denied' : 'skipped', { action })} ${reason}`.trim();
}

/** A result with no template: the start of it, as a list. */
export function successOf({ effect, httpStatus }: CallOutcome, body: string, action: string, voice: Voice): string {
  const value = resultValueOf(body);
  const lines = typeof value === 'string' ? linesOf(value) : listOf(shortened(value), voice);
  const shown: string[] = [];
  for (const line of lines) {
    if (shown.length === MAX_LINES) {
      shown.push(`\n${voice.say('more')}`);
      break;
    }
    shown.push(line);
  }
  if (effect === 'write' || httpStatus === 202)
    return [voice.say(httpStatus === 202 ? 'accepted' : 'done', { action }), ...shown].join('\n');
  return shown.length > 0 ? [`${action}:`, ...shown].join('\n') : voice.say('empty', { action });
}

const listOf = (value: unknown, voice: Voice) =>
  value === undefined || (Array.isArray(value) && value.length === 0) ? [] : outlineOf(value, voice);

const linesOf = (text: string) =>
  text
    .trim()
    .split(/\s*\n\s*/, MAX_LINES + 1)
    .filter(Boolean)
    .map((line) => literal(clippedLine(line, MAX_TEXT)));

/** Cuts long texts, and leaves out what is null or blank. */
function shortened(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return clippedLine(value, MAX_TEXT) || undefined;
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (depth === MAX_DEPTH) return '…';
  const entries = Object.entries(value)
    .map(([key, item]) => [clippedLine(key, MAX_TEXT), shortened(item, depth + 1)])
    .filter(([, item]) => item !== undefined);
  // "Errors: []" says something that a missing line would not.
  if (Array.isArray(value)) return entries.map(([, item]) => item);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** How old the oldest cached result is, if over a minute. */
export function ageOf(outcomes: CallOutcome[], now: number, voice: Voice): Said | undefined {
  const oldest = Math.max(...outcomes.map(({ cached, fetchedAt }) => (cached ? now - fetchedAt : 0)));
  if (oldest <= MINUTE) return undefined;
  const minutes = Math.floor(oldest / MINUTE);
  const format = new Intl.RelativeTimeFormat([voice.language, 'en']);
  const age = minutes < 120 ? format.format(-minutes, 'minute') : format.format(-Math.floor(minutes / 60), 'hour');
  return { text: voice.say('age', { age, refresh: voice.word('refresh') }), buttons: [buttonFor(voice, 'refresh')] };
}
