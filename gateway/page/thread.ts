// The list of turns.
import { byId, el } from './dom.js';
import { renderMarkdown } from './markdown.js';
import type { Turn } from './turn.js';
import { callLine } from './values.js';

const drawn = new Map<string, { turn: Turn; item: HTMLElement }>();

/** Redraws only the turns that changed, so that a selection or an opened call elsewhere stays as it is. */
export function drawThread(turns: Map<string, Turn>): void {
  for (const [id, { item }] of drawn) {
    if (turns.has(id)) continue;
    item.remove();
    drawn.delete(id);
  }
  for (const [id, turn] of turns) {
    const before = drawn.get(id);
    if (before?.turn === turn) continue;
    const item = before?.item ?? byId('thread').appendChild(el('li', ''));
    item.replaceChildren(turnOf(turn, item));
    drawn.set(id, { turn, item });
  }
}

function turnOf(turn: Turn, before: HTMLElement) {
  const { said, files = [], answer, author, reasoning, calls, ended, reply } = turn;
  const thoughts = el('details', 'reasoning', el('summary', '', 'Reasoning'), el('p', '', reasoning));
  thoughts.open = before.querySelector('.reasoning[open]') !== null;

  // A confirmation quotes arguments, which Markdown would alter.
  const verbatim = reply?.kind === 'confirmation';
  const text = el('div', `answer ${reply?.kind ?? ''}`, verbatim ? answer : renderMarkdown(answer));
  text.dir = 'auto';
  if (reply) text.lang = reply.language;

  const attached = files.map((name) => el('small', 'file', `Attached: ${name}`));
  return el(
    'article',
    'turn',
    said !== undefined && el('p', 'said', el('span', 'unseen', 'You: '), el('bdi', '', said), ...attached),
    reasoning !== '' && thoughts,
    calls.length > 0 && el('div', 'calls', ...calls.map(callLine)),
    author !== undefined && el('p', 'author', author),
    answer !== '' && text,
    !ended && el('p', 'dots', el('span', 'unseen', 'Working'), el('i', ''), el('i', ''), el('i', '')),
  );
}
