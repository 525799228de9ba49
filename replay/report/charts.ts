// The report's charts. Each bar has its figure beside it as text, so none relies on colour.
import { html } from 'hono/html';
import { LATENCY_BOUNDS, type Summary } from './summary.js';
import { figure, MEASURES, measured } from './text.js';

const SIDES = ['recorded', 'replayed'] as const;
const LEGEND = html`<p class="legend"><i class="recorded"></i> Recording <i class="replayed"></i> Replay</p>`;

function bar(tone: string, { value, text }: { value: number; text: string }, most: number) {
  const width = `${most > 0 ? ((value / most) * 70).toFixed(1) : 0}%`;
  return html`<div class="bar"><svg width="${width}" height="12" class="${tone}" aria-hidden="true"><rect width="100%" height="12" rx="3"/></svg>${text}</div>`;
}

const row = (label: unknown, bars: unknown) => html`<tr><th scope="row">${label}</th><td>${bars}</td></tr>`;

export function shareChart({ same, reworded, different, unfinished }: Summary) {
  const parts = Object.entries({ same, reworded, different, unfinished }).filter(([, count]) => count > 0);
  return html`<div class="share" aria-hidden="true">${parts.map(([name, count]) => html`<i class="${name}" style="flex: ${count}"></i>`)}</div>`;
}

export function kindsChart({ groups }: Summary) {
  if (groups.length === 0) return html`<p class="muted">None.</p>`;
  const most = Math.max(...groups.map(({ turns }) => turns));
  const rows = groups.map(({ kind, tolerated, turns }, place) =>
    row(
      html`<a href="#kind-${place}">${kind}</a>`,
      bar(tolerated ? 'reworded' : 'different', { value: turns, text: figure(turns) }, most),
    ),
  );
  return html`<table>${rows}</table>`;
}

export function measuresChart(summary: Summary) {
  const rows = MEASURES.map((measure) => {
    const most = Math.max(...SIDES.map((side) => measured(measure, summary[side]).value));
    return row(
      measure.name,
      SIDES.map((side) => bar(side, measured(measure, summary[side]), most)),
    );
  });
  return html`${LEGEND}<table>${rows}</table>`;
}

export function latencyChart(summary: Summary) {
  const most = Math.max(...SIDES.flatMap((side) => summary[side].latencies));
  if (most === 0) return html`<p class="muted">No model was timed.</p>`;
  const rows = LATENCY_BOUNDS.map((bound, place) => {
    const bars = SIDES.map((side) => {
      const value = summary[side].latencies[place] ?? 0;
      return bar(side, { value, text: figure(value) }, most);
    });
    return row(bound < Infinity ? `under ${bound / 1000} s` : 'longer', bars);
  });
  return html`${LEGEND}<table>${rows}</table>`;
}
