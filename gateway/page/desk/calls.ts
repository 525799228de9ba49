// A conversation's calls: as a card where staff have something to decide, and otherwise as a line that opens.

import type { Args } from '../../../protocol/reply.js';
import type { StaffCall } from '../../../protocol/staff.js';
import { button, el, fill } from '../dom.js';
import { temporalLink } from '../temporal-link.js';
import { renderMarkdown } from '../thread/markdown.js';
import { argumentList, exactly, STATUS_WORDS } from '../values.js';
import { clock } from './words.js';

/** `summary` is the call as its confirmation words it, perhaps with facts that the arguments lack, such as an amount. */
export type ShownCall = StaffCall & { summary?: string };

export interface CallActions {
  decide(
    call: StaffCall,
    decision: { decision: 'approve' | 'deny'; args?: Args; reason?: string; note?: string },
  ): void;
  settle(call: StaffCall, status: 'ok' | 'failed'): void;
}

export const needsStaff = ({ status, waitingFor }: StaffCall) => status === 'unknown' || waitingFor === 'approver';

export function outcomeOf({ status, waitingFor, cached }: StaffCall): string {
  if (waitingFor) return `waits for the ${waitingFor}`;
  if (status === 'waiting' || status === 'sending' || status === 'running') return status;
  return cached ? 'cached' : STATUS_WORDS[status];
}

export function callLine(call: StaffCall) {
  const title = el('summary', '', el('code', '', call.tool), el('span', 'outcome', outcomeOf(call)));
  return el(
    'details',
    `call ${call.status}`,
    title,
    el('div', 'facts', ...factsOf(call), call.workflowId && temporalLink(call.workflowId)),
  );
}

function factsOf({ args, at, httpStatus, fault, rule, by, settledBy, staffNote, result, callId }: StaffCall) {
  const facts = {
    Time: clock.format(at),
    Status: httpStatus,
    Fault: fault,
    Rule: rule,
    'Decided by': by,
    Note: staffNote,
    'Settled by': settledBy,
    Id: callId,
  };
  return [
    ...(Object.keys(args).length > 0 ? [el('h4', '', 'Arguments'), argumentList(args)] : []),
    ...(result ? [el('h4', '', 'Result'), el('pre', '', exactly(result))] : []),
    el('h4', '', 'Record'),
    argumentList(Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined))),
  ];
}

export const callCard = (call: ShownCall, actions: CallActions) =>
  call.status === 'unknown' ? settlement(call, actions) : approval(call, actions);

export const card = (title: (string | Node)[], ...body: Parameters<typeof fill>[1][]) =>
  el('div', 'job', el('h3', '', ...title), ...body);

const settlement = (call: StaffCall, { settle }: CallActions) =>
  card(
    ['Did ', el('code', '', call.tool), ' go through?'],
    el(
      'p',
      'hint',
      'It was sent, and no clear answer came. Look it up in your own system. The user is told what you find.',
    ),
    ...factsOf(call),
    el(
      'div',
      'buttons',
      button('It went through', () => settle(call, 'ok')),
      button('It did not', () => settle(call, 'failed')),
    ),
  );

function field(label: string, value = '') {
  const input = Object.assign(el('textarea', ''), { value, rows: Math.min(8, value.split('\n').length) });
  return { input, element: el('label', '', label, input) };
}

function approval(call: ShownCall, { decide }: CallActions) {
  const [values, buttons] = [el('div', 'fields'), el('div', 'buttons')];
  const note = field('Note, for staff only');
  const reason = field('Reason, which the user may be told');
  note.input.maxLength = reason.input.maxLength = 2000;
  const send = (decision: Parameters<CallActions['decide']>[1]) =>
    decide(call, { ...decision, note: note.input.value.trim() || undefined });
  const back = () => button('Back', () => offer().focus());

  function offer() {
    const approve = button('Approve', () => send({ decision: 'approve' }), 'primary');
    fill(values, argumentList(call.args));
    fill(buttons, approve, Object.keys(call.args).length > 0 && button('Edit', edit), button('Deny', deny));
    return approve;
  }

  function deny() {
    fill(values, argumentList(call.args), reason.element);
    const confirm = () => send({ decision: 'deny', reason: reason.input.value.trim() || undefined });
    fill(buttons, button('Deny the request', confirm, 'primary'), back());
    reason.input.focus();
  }

  function edit() {
    const fields = Object.entries(call.args).map(([name, value]) => {
      const isText = typeof value === 'string';
      return { name, value, isText, ...field(name, isText ? value : JSON.stringify(value, null, 2)) };
    });
    const typed = fields.map(({ input }) => input.value);

    function confirm() {
      const args: Args = {};
      for (const [n, { name, value, isText, input }] of fields.entries()) {
        try {
          // A text area rewrites line ends, so a value that was not touched is sent as it came.
          args[name] = input.value === typed[n] ? value : isText ? input.value : JSON.parse(input.value);
        } catch {
          input.setCustomValidity(`Write it in the form that it had: ${JSON.stringify(value)}`);
          input.oninput = () => input.setCustomValidity('');
          return void input.reportValidity();
        }
      }
      send({ decision: 'approve', args });
    }

    fill(values, ...fields.map(({ element }) => element));
    fill(buttons, button('Approve as edited', confirm, 'primary'), back());
    fields[0]?.input.focus();
  }

  offer();
  const summary = call.summary && el('div', 'answer', ...renderMarkdown(call.summary));
  return card(['Approve ', el('code', '', call.tool), '?'], summary, values, note.element, buttons);
}
