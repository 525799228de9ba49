// A conversation's turns as a list. It knows nothing of the gateway, and names no tool.
import { button, el, fill, whenChanged } from '../dom.js';
import type { Labels } from '../labels.js';
import { type Passage, passagesOf } from './cards.js';
import { renderMarkdown } from './markdown.js';
import { isRunning, type Turn } from './turn.js';

/** Without them the thread has no buttons, as for a reader who is not the conversation's user. */
export interface ThreadActions {
  decide(callId: string, decision: 'approve' | 'deny'): void;
  resend(messageId: string): void;
}

interface ThreadView {
  turns: Map<string, Turn>;
  /** The calls that wait for the user now. */
  waiting: string[];
  labels: Labels;
}

export function createThread(actions?: ThreadActions) {
  const element = el('ol', 'thread');
  const items = new Map<string, ReturnType<typeof createItem>>();

  function draw({ turns, waiting, labels }: ThreadView): void {
    for (const [id, item] of items) {
      if (turns.has(id)) continue;
      item.element.remove();
      items.delete(id);
    }
    const running = [...turns].find(([, turn]) => isRunning(turn))?.[0];
    // A confirmation may have been shown more than once. Only its latest card has buttons.
    const unplaced = new Set(waiting);
    let next: Element | null = null;
    for (const [id, turn] of [...turns].reverse()) {
      const item = items.get(id) ?? createItem(id, actions);
      items.set(id, item);
      const cards = unplaced.size > 0 && turn.reply ? passagesOf(turn.reply) : [];
      const open = cards.flatMap(({ callId }) => (callId && unplaced.delete(callId) ? [callId] : []));
      item.draw(turn, { open, busy: open.length > 0 && running !== undefined, working: id === running, labels });
      if (item.element.parentNode !== element || item.element.nextSibling !== next) {
        element.insertBefore(item.element, next);
      }
      next = item.element;
    }
  }

  return { element, draw };
}

interface Place {
  /** The calls whose cards in this turn have buttons, and whether a running turn may be about to change them. */
  open: string[];
  busy: boolean;
  working: boolean;
  labels: Labels;
}

/** Its parts are redrawn apart, since a click is lost if its target is replaced while the button is down. */
function createItem(id: string, actions?: ThreadActions) {
  const [question, answer, thought, summary] = [
    el('div', 'question'),
    el('div', 'reply'),
    el('p', ''),
    el('summary', ''),
  ];
  const reasoning = el('details', 'reasoning', summary, thought);
  const element = el('li', 'turn', question, reasoning, answer);
  const [ifQuestion, ifSummary, ifAnswer] = [whenChanged(), whenChanged(), whenChanged()];
  let drawn: { turn: Turn; place: string } | undefined;

  function draw(turn: Turn, { labels, ...place }: Place) {
    const now = { turn, place: JSON.stringify([place, labels.you, labels.confirm]) };
    if (drawn?.turn === turn && drawn.place === now.place) return;
    drawn = now;
    const resend = actions && (() => actions.resend(id));
    ifQuestion([turn.said, turn.files, turn.unsent, labels], () => fill(question, ...saidIn(turn, labels, resend)));
    ifSummary(labels, () => fill(summary, labels.reasoning));
    reasoning.hidden = turn.reasoning === '';
    thought.textContent = turn.reasoning;
    const shown = [turn.answer ?? turn.streamed, turn.reply, turn.withdrawn, now.place];
    ifAnswer(shown, () => fill(answer, ...answerIn(turn, { labels, ...place }, actions)));
    element.hidden = !question.hasChildNodes() && !answer.hasChildNodes() && reasoning.hidden;
  }

  return { element, draw };
}

function saidIn({ said, files = [], unsent }: Turn, labels: Labels, resend?: () => void) {
  if (said === undefined) return [];
  const attached = files.map((name) => el('span', 'file', name));
  return [
    el('p', unsent ? 'said failed' : 'said', el('span', 'unseen', `${labels.you}: `), el('bdi', '', said), ...attached),
    unsent &&
      el('p', 'unsent', labels.unsent, unsent === 'retryable' && resend && button(labels.retry, resend, 'link')),
  ];
}

function answerIn({ answer, streamed, withdrawn, author, reply }: Turn, place: Place, actions?: ThreadActions) {
  const passages: Passage[] = reply ? passagesOf(reply) : [{ text: answer ?? streamed }].filter(({ text }) => text);
  const prose = ({ text }: Passage, kind = '') => {
    const element = el('div', `answer ${kind}`, ...renderMarkdown(text));
    return Object.assign(element, { dir: 'auto' }, reply && { lang: reply.language });
  };

  function card(passage: Passage, callId: string) {
    const { labels, open, busy } = place;
    const choice = (label: string, decision: 'approve' | 'deny', className?: string) =>
      Object.assign(
        button(label, () => actions?.decide(callId, decision), className),
        { disabled: busy },
      );
    const isOpen = actions && open.includes(callId);
    const buttons =
      isOpen && el('div', 'buttons', choice(labels.confirm, 'approve', 'primary'), choice(labels.decline, 'deny'));
    return Object.assign(el('div', 'card', prose(passage), buttons), { role: 'group', ariaLabel: labels.confirmation });
  }

  // The question that follows a lone confirmation belongs above its buttons.
  const cards = passages.filter(({ callId }) => callId);
  const [lone, question] = passages.slice(-2);
  if (cards.length === 1 && lone?.callId && question) {
    passages.splice(-2, 2, { ...lone, text: lone.text + question.text });
  }

  const wasStopped = reply?.kind === 'cancelled';
  return [
    author !== undefined && el('p', 'author', author),
    wasStopped && withdrawn !== undefined && prose({ text: withdrawn }),
    ...passages.map((passage) => (passage.callId ? card(passage, passage.callId) : prose(passage, reply?.kind))),
    place.working && el('p', 'dots', el('span', 'unseen', place.labels.working), el('i', ''), el('i', ''), el('i', '')),
  ];
}
