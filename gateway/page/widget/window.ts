// All that the widget shows: a launcher, and a panel with the thread and the composer.
import { button, el, fill, icon, whenChanged } from '../dom.js';
import type { Labels } from '../labels.js';
import { passagesOf } from '../thread/cards.js';
import { renderMarkdown } from '../thread/markdown.js';
import { followEnd } from '../thread/scroll.js';
import { createThread, type ThreadActions } from '../thread/thread.js';
import { isRunning } from '../thread/turn.js';
import type { View } from './chat.js';
import { createComposer, type Draft } from './composer.js';

interface Actions extends ThreadActions {
  say(draft: Draft): void;
  stop(): void;
  connect(): void;
  setOpen(open: boolean): void;
}

export interface Frame {
  labels: Labels;
  language: string;
  heading: string;
  inline: boolean;
  open: boolean;
  connection: 'none' | 'connecting' | 'connected' | 'failed';
}

export function createWindow(actions: Actions) {
  /** After acting, the user is looking at the end of the conversation and can type. */
  const acting =
    <Args extends unknown[]>(act: (...args: Args) => void) =>
    (...args: Args) => {
      act(...args);
      scrollToEnd();
      composer.focus();
    };
  const say = acting(actions.say);
  const thread = createThread({ decide: acting(actions.decide), resend: acting(actions.resend) });
  const composer = createComposer(say);

  const title = el('h2', '');
  const close = button(icon('close'), () => setOpen(false), 'icon');
  const launcher = button(icon('chat'), () => setOpen(true), 'launcher primary');
  const stop = button(undefined, acting(actions.stop), 'stop');
  const [greeting, offers, announcer] = [el('p', 'greeting'), el('div', 'offers'), el('p', 'unseen')];
  const offline = Object.assign(el('p', 'offline'), { role: 'status' });
  const problem = Object.assign(el('div', 'problem'), { role: 'alert' });
  const scroller = el('div', 'scroller', el('div', 'column', greeting, thread.element, offers, problem));
  const bar = el('div', 'bar', title, close);
  const panel = el('section', 'panel', bar, offline, scroller, el('div', 'foot', stop, composer.element), announcer);
  const element = el('div', 'errand', launcher, panel);
  const scrollToEnd = followEnd(scroller);
  const [ifOffers, ifProblem, ifLabels] = [whenChanged(), whenChanged(), whenChanged()];
  announcer.ariaLive = 'polite';
  scroller.tabIndex = 0;

  function setOpen(open: boolean) {
    actions.setOpen(open);
    if (!open) return launcher.focus();
    scroller.focus();
    composer.focus();
  }

  // The site sees these as pressed on the element, not in a text box, and would take them for its own shortcuts.
  for (const type of ['keydown', 'keyup', 'keypress']) panel.addEventListener(type, (event) => event.stopPropagation());
  panel.addEventListener('keydown', ({ key, isComposing }) => {
    if (key === 'Escape' && !isComposing && !bar.hidden) setOpen(false);
  });

  function draw(view: View, { labels, language, heading, inline, open, connection }: Frame): void {
    const { turns, pending, online } = view;
    const busy = [...turns.values()].some(isRunning);
    element.lang = language;
    element.classList.toggle('floating', !inline);
    Object.assign(launcher, { hidden: inline || open, ariaLabel: labels.open });
    Object.assign(panel, { hidden: !inline && !open, role: inline ? null : 'dialog', ariaLabel: heading });
    bar.hidden = inline;
    stop.hidden = !busy;
    greeting.hidden = connection !== 'connected' || turns.size > 0;
    ifLabels([labels, heading, online], () => {
      close.ariaLabel = labels.close;
      fill(title, heading);
      fill(stop, labels.stop);
      fill(greeting, labels.greeting);
      fill(offline, !online && labels.offline);
    });

    const waiting = pending.flatMap(({ callId, waitingFor }) => (waitingFor === 'user' ? [callId] : []));
    thread.draw({ turns, waiting, labels });
    const [notes, choices] = [notesOf(view, labels), busy ? [] : choicesOf(view)];
    ifOffers([notes, choices], () => {
      const buttons = choices.map(({ title, payload }) => button(title, () => say({ text: payload })));
      fill(offers, ...notes.map((note) => el('p', 'note', note)), ...buttons);
    });

    const label = view.problem?.label;
    ifProblem([label, labels, connection], () => {
      const retry = connection === 'failed' && button(labels.retry, actions.connect);
      const isFault = label !== 'lapsed' && label !== 'signedOut' && label !== 'busy';
      fill(problem, label && el('p', isFault ? 'fault' : '', el('span', '', labels[label]), retry));
    });
    composer.draw({ labels, language, disabled: connection === 'failed' });
  }

  const announce = (text: string) => fill(announcer, el('p', '', ...renderMarkdown(text)).textContent);
  return { element, draw, announce, restore: composer.restore, focus: composer.focus };
}

function notesOf({ pending, state }: View, labels: Labels): string[] {
  const notes = pending.flatMap(({ waitingFor }) =>
    waitingFor === 'user' ? [] : [waitingFor === 'approver' ? labels.approver : labels.running],
  );
  return [...new Set(state?.phase === 'human' ? [labels.human, ...notes] : notes)];
}

/** A lone card has its own buttons. Under several, the reply's "yes" and "no" answer them all. */
function choicesOf({ latest, pending }: View) {
  if (!latest?.buttons) return [];
  const cards = passagesOf(latest).filter(({ callId }) => callId);
  const isCurrent = cards.every((card) => pending.some(({ callId }) => callId === card.callId));
  return cards.length === 1 || !isCurrent ? [] : latest.buttons;
}
