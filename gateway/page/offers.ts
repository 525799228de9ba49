// What can be answered with a click: calls that wait, and the latest reply's buttons.
import type { Pending, State } from '../../protocol/reply.js';
import type { Draft } from './composer.js';
import { button, byId, el } from './dom.js';
import { argumentList } from './values.js';

export interface Actions {
  say(draft: Draft): void;
  decide(callId: string, decision: 'approve' | 'deny'): void;
}

const WAITS_FOR: Record<Pending['waitingFor'], string> = {
  job: 'Running',
  user: 'Needs your confirmation',
  approver: 'Waiting for an approver',
  client: 'Waiting for your application',
};

let drawn = '';

export function drawOffers(state: State | undefined, busy: boolean, actions: Actions): void {
  const pending = state?.pending ?? [];
  const buttons = pending.some(({ waitingFor }) => waitingFor === 'user') ? [] : (state?.lastReply?.buttons ?? []);
  const offers = byId('offers');

  // Drawing the same again would take the keyboard's focus off a button.
  const wanted = JSON.stringify([pending, buttons]);
  if (wanted !== drawn) {
    drawn = wanted;
    const choices = buttons.map(({ title, payload }) => button(title, () => actions.say({ text: payload })));
    offers.replaceChildren(...pending.map((call) => card(call, actions)), el('div', 'choices', ...choices));
  }
  for (const each of offers.querySelectorAll('button')) each.disabled = busy;
}

function card({ callId, tool, args, waitingFor }: Pending, { decide }: Actions) {
  const element = el(
    'section',
    'card',
    el('h2', '', el('code', '', tool), el('span', 'badge waiting', WAITS_FOR[waitingFor])),
    argumentList(args),
    waitingFor === 'user' &&
      el(
        'footer',
        '',
        button('Confirm', () => decide(callId, 'approve'), 'primary'),
        button('Decline', () => decide(callId, 'deny')),
        el('span', 'hint', 'Runs only if you confirm.'),
      ),
  );
  element.ariaLabel = `${tool}: ${WAITS_FOR[waitingFor]}`;
  return element;
}
