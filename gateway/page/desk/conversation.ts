// One conversation: its thread, what staff can do about it, and its calls.

import { workflowIdOf } from '../../../protocol/names.js';
import type { State } from '../../../protocol/reply.js';
import type { ListedConversation, StaffCall } from '../../../protocol/staff.js';
import { button, el, fill, newId, submitOnEnter, whenChanged } from '../dom.js';
import { labelsIn } from '../labels.js';
import { temporalLink } from '../temporal-link.js';
import { followEnd } from '../thread/scroll.js';
import { createThread } from '../thread/thread.js';
import { type Line, newTurn, type Turn, withLine } from '../thread/turn.js';
import { createActions } from './actions.js';
import { conversations, get, getPages, pathOf } from './api.js';
import { callCard, callLine, card, needsStaff, type ShownCall } from './calls.js';
import { badgesOf } from './words.js';

const labels = { ...labelsIn('en').labels, you: 'User' };
const EVERYTHING = { limit: '1000' };

export function createConversation(id: string, onChange: () => void) {
  const thread = createThread();
  const title = Object.assign(el('h2', '', id), { tabIndex: -1 });
  const [badges, control] = [el('span', 'badges'), el('span', '')];
  const back = Object.assign(el('a', 'back', 'Back to the list'), { href: '#' });
  const outcome = Object.assign(el('p', 'outcome-line'), { role: 'status', tabIndex: -1 });
  const log = Object.assign(el('div', 'log', thread.element), { role: 'region', ariaLabel: 'Transcript', tabIndex: 0 });
  const [jobs, lines] = [el('div', 'stack'), el('div', 'stack')];
  const draft = Object.assign(el('textarea', ''), { ariaLabel: 'Reply to the user', placeholder: 'Reply to the user' });
  const composer = el('form', 'composer', draft, el('button', 'primary', 'Send'));
  const side = el(
    'div',
    'side',
    jobs,
    el('h3', 'heading', 'Calls'),
    lines,
    el('p', 'hint', 'Conversation ', el('code', '', id)),
  );
  const head = el('div', 'head', back, title, badges, temporalLink(workflowIdOf(id)), control);
  const body = el('fieldset', '', head, outcome, el('div', 'talk', log, composer), side);
  const element = Object.assign(el('section', 'conversation', body), { ariaLabel: 'Conversation' });
  composer.hidden = true;
  followEnd(log);

  const actions = createActions(id, {
    onStart() {
      body.disabled = true;
    },
    onEnd(text, went) {
      body.disabled = false;
      outcome.textContent = text;
      outcome.classList.toggle('refused', !went);
      (composer.hidden ? outcome : draft).focus();
      onChange();
    },
  });

  // A reply keeps its id until it has gone through, so sending it again after a lost answer cannot double it.
  let replyId = newId();
  draft.addEventListener('input', () => (replyId = newId()));
  submitOnEnter(draft);
  composer.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (draft.value.trim() && (await actions.reply(replyId, draft.value))) draft.value = '';
  });

  const [drawJobs, drawLines, ifHead] = [keptIn(jobs), keptIn(lines), whenChanged()];
  let calls: ShownCall[] = [];
  let loadedAt: number | undefined;

  async function refresh() {
    const [row] = (await conversations({ id })).items;
    if (!row) return fill(element, el('p', 'hint', 'There is no such conversation. It may have been erased. ', back));
    if (body.parentNode !== element) fill(element, body);
    if (row.turns !== loadedAt || row.phase === 'working') await load(row);

    composer.hidden = row.phase !== 'human' && !row.reasons.includes('handover') && !draft.value;
    const me = await actions.myName();
    ifHead([row.owner, row.assistant, row.reasons, row.takenBy], () => {
      fill(title, el('bdi', '', row.owner ?? id));
      fill(badges, ...badgesOf(row), row.assistant && el('span', 'badge', row.assistant));
      const takeOver = row.takenBy ? `Take over from ${row.takenBy}` : 'Take over';
      fill(
        control,
        row.takenBy !== me && button(takeOver, () => actions.takeOver(row.takenBy), 'primary'),
        row.reasons.includes('handover') && button('Hand back', () => actions.handBack(row.takenBy)),
      );
    });
    drawJobs([
      ...remarksOn(row),
      ...calls
        .filter(needsStaff)
        .map((call): Kept => [[call.callId, call.status, call.args, call.summary], () => callCard(call, actions)]),
    ]);
    const none: Kept = ['none', () => el('p', 'hint', 'None')];
    drawLines(calls.length > 0 ? calls.map((call): Kept => [call, () => callLine(call)]) : [none]);
  }

  async function load(row: ListedConversation) {
    const [state, transcript, found] = await Promise.all([
      get<State>(pathOf(id), {}),
      getPages<Line>(`${pathOf(id)}/messages`, 'messages', EVERYTHING),
      getPages<StaffCall>('calls', 'calls', { conversation: id, ...EVERYTHING }),
    ]);
    const turns = new Map<string, Turn>();
    for (const line of transcript.items)
      turns.set(line.messageId, withLine(turns.get(line.messageId) ?? newTurn(), line));
    thread.draw({ turns, waiting: [], labels });
    calls = found.items.map((call) => ({
      ...call,
      summary: state.pending.find(({ callId }) => callId === call.callId)?.summary,
    }));
    loadedAt = row.turns;
  }

  function remarksOn({ summary, reasons, pushError }: ListedConversation): Kept[] {
    const remarks = [
      summary && (['Summary from the assistant', summary] as const),
      reasons.includes('error') &&
        (['The last reply was an error', 'The user may still need help.', 'Mark as seen', actions.markSeen] as const),
      pushError &&
        ([
          'A push is not getting through',
          `The channel said: ${pushError}. Errand keeps trying for a while. Once it has given up, you can dismiss this.`,
          'Dismiss',
          actions.dismissPushes,
        ] as const),
    ];
    return remarks.flatMap((remark): Kept[] => {
      if (!remark) return [];
      const [heading, text, label, act] = remark;
      return [[text, () => card([heading], el('p', '', text), act && el('div', 'buttons', button(label, act)))]];
    });
  }

  return { id, element, refresh, focus: () => title.focus() };
}

/** What an element shows, and how to make it. */
type Kept = [shown: unknown, make: () => HTMLElement];

/** Leaves alone each child that still shows the same, so that a refresh costs nobody what they have typed or opened. */
function keptIn(parent: HTMLElement) {
  let children = new Map<string, HTMLElement>();
  return (wanted: Kept[]) => {
    const before = children;
    children = new Map(
      wanted.map(([shown, make]) => [JSON.stringify(shown), before.get(JSON.stringify(shown)) ?? make()]),
    );
    for (const [key, child] of before) if (!children.has(key)) child.remove();
    for (const [n, child] of [...children.values()].entries()) {
      if (parent.children[n] !== child) parent.insertBefore(child, parent.children[n] ?? null);
    }
  };
}
