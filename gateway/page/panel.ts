// The side panel: what the workflow holds, and what the conversation has used.

import type { Phase, Usage } from '../../protocol/reply.js';
import { el, fill, whenChanged } from './dom.js';
import { temporalLink } from './temporal-link.js';
import { isRunning, type Turn } from './thread/turn.js';
import { argumentList, callLine } from './values.js';
import type { View } from './widget/chat.js';

const CALLS_SHOWN = 12;

const PHASES: Record<Phase, string> = {
  idle: 'Idle',
  working: 'Working',
  collecting: 'Collecting details',
  waiting: 'Waiting',
  human: 'With a person',
};

const count = new Intl.NumberFormat('en');
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 4 });

const ifChanged = whenChanged();

export function drawPanel(panel: HTMLElement, { state, turns: byId, problem }: View): void {
  const turns = [...byId.values()];
  const phase = turns.some(isRunning) ? 'working' : (state?.phase ?? 'idle');
  const calls = turns.flatMap(({ reply }) => reply?.calls ?? []).slice(-CALLS_SHOWN);
  const usage = usageOf(turns);
  ifChanged([phase, state, calls, usage, problem], () =>
    fill(
      panel,
      problem?.detail !== undefined && section('Refused', [el('p', 'refusal', problem.detail)]),
      section('Conversation', [
        figures({
          Phase: el('span', `badge ${phase}`, PHASES[phase]),
          'Turn count': String(state?.turnCount ?? 0),
          Language: state?.language ?? '–',
        }),
      ]),
      section('Open tasks', [
        ...(state?.tasks ?? []).map(({ tool, collectedParams, missing }) =>
          task(tool, argumentList(collectedParams, missing)),
        ),
        ...(state?.pending ?? []).map(({ tool, args, workflowId }) =>
          task(tool, argumentList(args), workflowId && temporalLink(workflowId)),
        ),
      ]),
      section('Latest calls', calls.reverse().map(callLine)),
      section('Usage', [figures(usage)]),
    ),
  );
}

function usageOf(turns: Turn[]) {
  const usages = turns.flatMap(({ reply }) => reply?.usage ?? []);
  const total = (key: keyof Usage) => usages.reduce((sum, usage) => sum + (usage[key] ?? 0), 0);
  const priced = usages.every(({ modelCalls, costUsd }) => modelCalls === 0 || costUsd !== undefined);
  return {
    'Model calls': count.format(total('modelCalls')),
    'Tokens in': count.format(total('inputTokens')),
    'Tokens out': count.format(total('outputTokens')),
    Cost: priced ? dollars.format(total('costUsd')) : 'Price unknown',
  };
}

function section(title: string, items: HTMLElement[]) {
  return el('section', '', el('h2', '', title), ...items, items.length === 0 && el('p', 'hint', 'None'));
}

function figures(rows: Record<string, string | HTMLElement>) {
  const row = ([name, value]: [string, string | HTMLElement]) => el('div', '', el('dt', '', name), el('dd', '', value));
  return el('dl', 'figures', ...Object.entries(rows).map(row));
}

function task(tool: string, ...details: (HTMLElement | string | undefined)[]) {
  return el('div', 'task', el('h3', '', el('code', '', tool)), ...details);
}
