// One conversation in the report, with the two versions of each turn side by side.
import { html } from 'hono/html';
import type { Expected } from '../../protocol/replay.js';
import { NOTES, type Outcome, type TurnOutcome } from '../outcome.js';
import { fieldInWords, rulingsInWords } from './text.js';

/** Of a turn that differs. The others show only their words. */
const SHOWN_FIELDS: (keyof Expected)[] = ['kind', 'missing', 'calls', 'pending'];

export function conversationOf({ id, line, turns }: Outcome, { kind, open }: { kind: string; open: boolean }) {
  const first = turns.find(({ difference }) => difference?.kind === kind);
  return html`<details class="card" ${open && 'open'}>
    <summary><b>${id}</b> <span class="muted">line ${line}</span> <q>${first?.sent}</q></summary>
    <div class="sides heads"><span>Expected</span><span>Replay</span></div>
    ${turns.map(turnOf)}
  </details>`;
}

function turnOf(turn: TurnOutcome, index: number) {
  const { sent, expected, reply, difference, notes, recordedText } = turn;
  const differing = difference?.fields ?? [];
  const side = (name: string, version: Expected, text: string | undefined) => {
    const hasValue = (field: keyof Expected) => version[field] !== undefined && fieldInWords(field, version) !== 'none';
    const fields = new Set([
      ...(difference ? SHOWN_FIELDS.filter(hasValue) : []),
      ...differing.filter((field) => field !== 'text'),
    ]);
    const rows = [...fields].map(
      (field) =>
        html`<dt>${field}</dt><dd class="${differing.includes(field) && 'changed'}">${fieldInWords(field, version)}</dd>`,
    );
    return html`<div><p class="head">${name}</p><p class="said">${text ?? (!difference && 'As expected.')}</p><dl>${rows}</dl></div>`;
  };
  return html`<article class="${difference && 'differs'} ${difference?.tolerated && 'tolerated'}">
    <h3><span class="muted">${index + 1}</span> <span class="said">${sent}</span> ${difference && html`<span class="tag ${difference.tolerated ? 'mild' : 'bad'}">${difference.kind}</span>`}</h3>
    <div class="sides">${side('Expected', expected, expected.text ?? recordedText)}${side('Replay', reply ?? {}, reply?.text ?? difference?.detail ?? (notes.includes('moot') ? 'Left out.' : undefined))}</div>
    ${[...rulingsInWords(turn), ...notes.map((note) => NOTES[note])].map((text) => html`<p class="note">${text}</p>`)}
  </article>`;
}
