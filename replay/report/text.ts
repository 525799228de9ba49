// The wording that the terminal, the JUnit file and the HTML report share.
import { pipeline } from 'node:stream/promises';
import type { Expected } from '../../protocol/replay.js';
import type { TurnOutcome } from '../outcome.js';
import type { Summary, Totals } from './summary.js';

const numbers = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export const figure = (value: number) => numbers.format(value);
export const counted = (count: number, noun: string) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Prints no faster than the reader takes it. */
export const printAll = (pieces: Iterable<string> | AsyncIterable<string>) =>
  pipeline(pieces, process.stdout, { end: false });

export function verdictOf({
  conversations,
  same,
  reworded,
  different,
  unfinished,
  allowed,
  unanswered,
}: Summary): string {
  const parts = [
    `${figure(same)} the same`,
    ...(reworded > 0 ? [`${figure(reworded)} reworded`] : []),
    `${figure(different)} different${allowed > 0 ? ` (${figure(allowed)} allowed)` : ''}`,
    ...(unfinished > 0 ? [`${figure(unfinished)} not replayed, as the budget is spent (--resume carries on)`] : []),
  ];
  const outage = unanswered > 0 ? ` The live model gave no answer in ${counted(unanswered, 'turn')}.` : '';
  return `${counted(conversations, 'conversation')}: ${parts.join(', ')}.${outage}`;
}

function meanMs({ ms, latencies }: Totals): number | undefined {
  const timed = latencies.reduce((sum, turns) => sum + turns, 0);
  return timed > 0 ? ms / timed : undefined;
}

/** What is set beside the recording. */
export const MEASURES: { name: string; of(totals: Totals): number | undefined; show(value: number): string }[] = [
  { name: 'Model calls', of: ({ modelCalls }) => modelCalls, show: figure },
  { name: 'Input tokens', of: ({ inputTokens }) => inputTokens, show: figure },
  { name: 'Output tokens', of: ({ outputTokens }) => outputTokens, show: figure },
  { name: 'Cost', of: ({ costUsd }) => costUsd, show: (usd) => `$${usd.toFixed(usd < 1 ? 4 : 2)}` },
  { name: 'Model time a turn', of: meanMs, show: (ms) => `${figure(ms)} ms` },
];

export function measured({ of, show }: (typeof MEASURES)[number], totals: Totals) {
  const value = totals.turns > 0 ? of(totals) : undefined;
  return { value: value ?? 0, text: value === undefined ? '-' : show(value) };
}

export const NO_MODEL_ASKED =
  "No model was asked: the replay's calls, tokens and cost are those of the responses it reused.";

type Call = NonNullable<Expected['calls']>[number] & NonNullable<Expected['pending']>[number];

export function callInWords({ tool = 'any tool', args, status, waitingFor, cached }: Call): string {
  const state = waitingFor ? `waits for the ${waitingFor}` : status;
  return [tool, args && JSON.stringify(args), state && `→ ${state}`, cached && '(cached)'].filter(Boolean).join(' ');
}

export function fieldInWords(field: keyof Expected, reply: Expected): string {
  const value = reply[field];
  if (Array.isArray(value) && value.length === 0) return 'none';
  if (field === 'calls' || field === 'pending') return (reply[field] ?? []).map(callInWords).join('; ');
  if (field === 'missing') return reply.missing?.join(', ') ?? 'none';
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? 'none');
}

/** For each part of a turn that differs, what was expected and what came. */
export function differenceInWords(turn: TurnOutcome): string[] {
  const { difference, expected, reply } = turn;
  if (!reply) return [difference?.detail ?? ''];
  const fields = (difference?.fields ?? []).flatMap((field) => [
    `expected ${field}: ${fieldInWords(field, expected)}`,
    `     got ${field}: ${fieldInWords(field, reply)}`,
  ]);
  return [...rulingsInWords(turn), ...fields];
}

export const rulingsInWords = ({ refusals = [], unjudged = [] }: TurnOutcome): string[] => [
  ...refusals.map((call) => `${call.rule} would have refused ${callInWords(call)}`),
  ...unjudged.map(
    (call) => `${call.rule} could not judge ${callInWords(call)}: ${callInWords(call.read)} was not recorded`,
  ),
];
