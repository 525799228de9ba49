// One HTML file that needs no network and runs no script. `html` escapes every value that is put into it.
import { html, raw } from 'hono/html';
import { printable } from '../../support/printable.js';
import type { Outcome } from '../outcome.js';
import { kindsChart, latencyChart, measuresChart, shareChart } from './charts.js';
import { STYLE } from './style.js';
import type { Summary } from './summary.js';
import { counted, figure, NO_MODEL_ASKED, verdictOf } from './text.js';
import { conversationOf } from './turns.js';

/** Keeps the page small enough to open, whatever the size of the batch. */
const SHOWN_OF_A_KIND = 50;

export async function reportOf(summary: Summary, outcomes: AsyncIterable<Outcome>): Promise<string> {
  const { file, sources, passed, turns, groups, notes } = summary;
  const shown = await examplesOf(outcomes);
  const page = html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Replay of ${file}</title>
<style>${raw(STYLE)}</style>
<main>
  <header>
    <p class="muted">Errand replay · ${file} · ${counted(turns, 'turn')} · ${sources.model} model · ${sources.tools} tools</p>
    <h1><span class="tag ${passed ? 'good' : 'bad'}">${passed ? 'Passed' : 'Failed'}</span> ${verdictOf(summary)}</h1>
    ${shareChart(summary)}
    ${notes.map(({ text, turns }) => html`<p class="note">In ${counted(turns, 'turn')}: ${text}</p>`)}
  </header>
  <div class="charts">
    <section class="card"><h2>Turns that differ, by kind</h2>${kindsChart(summary)}</section>
    <section class="card"><h2>Beside the recording</h2>${measuresChart(summary)}
      ${sources.model === 'recorded' && html`<p class="muted">${NO_MODEL_ASKED}</p>`}</section>
    <section class="card"><h2>Turns by time in the model</h2>${latencyChart(summary)}</section>
  </div>
  ${groups.map(({ kind, turns }, place) => {
    const examples = shown.get(kind) ?? [];
    const cut = examples.length === SHOWN_OF_A_KIND && `; the first ${figure(SHOWN_OF_A_KIND)} conversations are shown`;
    return html`<section id="kind-${place}">
      <h2 class="kind">${kind} <span class="muted">${counted(turns, 'turn')}${cut}</span></h2>
      ${examples.map((outcome, index) => conversationOf(outcome, { kind, open: index === 0 }))}
    </section>`;
  })}
</main>
</html>
`;
  return printable(String(page));
}

async function examplesOf(outcomes: AsyncIterable<Outcome>): Promise<Map<string, Outcome[]>> {
  const byKind = new Map<string, Outcome[]>();
  for await (const outcome of outcomes) {
    for (const kind of new Set(outcome.turns.flatMap(({ difference }) => difference?.kind ?? []))) {
      const examples = byKind.get(kind) ?? [];
      if (examples.length < SHOWN_OF_A_KIND) byKind.set(kind, [...examples, outcome]);
    }
  }
  return byKind;
}
