// The charts. Each is a table with bars in it, so that it reads the same without sight or colour.
import type { Ending, Stats } from '../../../protocol/staff.js';
import { el, fill, whenChanged } from '../dom.js';
import { get } from './api.js';
import { spanOf } from './words.js';

const PERIODS = { '24h': '24 hours', '7d': '7 days', '30d': '30 days' };
const ENDING_WORDS: Record<Ending, string> = {
  ok: 'Done',
  failed: 'Failed',
  declined: 'Declined',
  refused: 'Refused',
  abandoned: 'Abandoned',
  unknown: 'Unknown',
  skipped: 'Skipped',
};
const ENDINGS = Object.keys(ENDING_WORDS) as Ending[];
const GIVE_UPS_SHOWN = 12;

const count = new Intl.NumberFormat('en').format;
const dollars = (usd: number) => `$${usd.toFixed(usd > 0 && usd < 1 ? 4 : 2)}`;
const dayName = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export function createStats() {
  const element = Object.assign(el('section', 'stats'), { ariaLabel: 'Stats', tabIndex: 0 });
  const ifChanged = whenChanged();
  async function refresh(since: string) {
    const stats = await get<Stats>('stats', { since });
    ifChanged({ ...stats, since }, () => fill(element, periods(since), totals(stats), ...charts(stats)));
  }
  return { element, refresh };
}

function periods(chosen: string) {
  const links = Object.entries(PERIODS).map(([since, name]) =>
    Object.assign(el('a', '', name), { href: `#stats=${since}`, ariaCurrent: String(since === chosen) }),
  );
  return Object.assign(el('nav', 'wide', ...links), { ariaLabel: 'Period' });
}

function totals({ conversations, tools, handovers, replies, approvals, costUsd }: Stats) {
  const sum = (key: 'ok' | 'started') => count(tools.reduce((all, tool) => all + tool[key], 0));
  const mean = ({ meanMs }: Stats['replies']) => (meanMs === undefined ? '–' : spanOf(meanMs));
  const figures = Object.entries({
    Conversations: count(conversations),
    'Tasks done': `${sum('ok')} of ${sum('started')}`,
    Handovers: count(handovers),
    'Mean reply time': mean(replies),
    'Mean approval time': mean(approvals),
    'Model cost': costUsd > 0 ? dollars(costUsd) : '–',
  });
  return el(
    'dl',
    'totals wide',
    ...figures.map(([name, value]) => el('div', '', el('dt', '', name), el('dd', '', value))),
  );
}

const nameOf = ({ assistant, tool }: Stats['tools'][number]) => (assistant ? `${assistant}: ${tool}` : tool);

function charts({ tools, days }: Stats) {
  const giveUps = tools
    .flatMap((tool) => Object.entries(tool.missing).map(([name, times]): Bar => [`${nameOf(tool)}, at ${name}`, times]))
    .sort(([, a], [, b]) => b - a);
  const daily = (measure: (day: Stats['days'][number]) => number | undefined) =>
    days.flatMap((day): Bar[] => {
      const value = measure(day);
      return value ? [[dayName.format(new Date(day.day)), value]] : [];
    });
  return [
    chart('Outcomes by tool', outcomes(tools), 'wide'),
    chart('Where users give up', bars(giveUps.slice(0, GIVE_UPS_SHOWN), count)),
    chart(
      'Model cost by day',
      bars(
        daily(({ costUsd }) => costUsd),
        dollars,
      ),
    ),
    chart(
      'Mean approval time by day',
      bars(
        daily(({ approvals }) => approvals.meanMs),
        spanOf,
      ),
    ),
    chart(
      'Mean reply time by day',
      bars(
        daily(({ replies }) => replies.meanMs),
        spanOf,
      ),
    ),
  ];
}

function chart(title: string, table: HTMLElement | undefined, className = '') {
  const element = el(
    'section',
    `chart ${className}`,
    el('h2', '', title),
    table ?? el('p', 'hint', 'Nothing in this period.'),
  );
  return Object.assign(element, { tabIndex: 0, ariaLabel: title });
}

function segment(share: number, className = '') {
  const element = el('i', className);
  element.style.width = `${100 * share}%`;
  return element;
}

const rowHead = (name: string) => Object.assign(el('th', '', name), { scope: 'row' });

type Bar = [name: string, value: number];

function bars(rows: Bar[], format: (value: number) => string) {
  if (rows.length === 0) return undefined;
  const most = Math.max(...rows.map(([, value]) => value));
  const row = ([name, value]: Bar) =>
    el('tr', '', rowHead(name), el('td', 'bar', segment(value / most)), el('td', '', format(value)));
  return el('table', '', el('tbody', '', ...rows.map(row)));
}

function outcomes(tools: Stats['tools']) {
  if (tools.length === 0) return undefined;
  const heads = ENDINGS.map((ending) => el('th', '', el('i', `key ${ending}`), ENDING_WORDS[ending]));
  const row = (tool: Stats['tools'][number]) => {
    const all = Math.max(
      1,
      tool.started,
      ENDINGS.reduce((sum, ending) => sum + tool[ending], 0),
    );
    return el(
      'tr',
      '',
      rowHead(nameOf(tool)),
      el('td', 'bar', ...ENDINGS.map((ending) => segment(tool[ending] / all, ending))),
      ...(['started', ...ENDINGS] as const).map((key) => el('td', '', count(tool[key]))),
    );
  };
  const head = el('tr', '', el('th', '', 'Tool'), el('th', '', 'Share'), el('th', '', 'Started'), ...heads);
  return el('table', '', el('thead', '', head), el('tbody', '', ...tools.map(row)));
}
