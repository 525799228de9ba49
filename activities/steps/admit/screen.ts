// What a user's words pass before a turn acts on it: the input guardrails, and the rule that a bound value stays.

import { Context } from '@temporalio/activity';
import type { CheckContext, Checks } from '../../../protocol/checks.js';
import { MAX_QUERY_CHARS } from '../../../protocol/conversation.js';
import type { Decision, Input, Message } from '../../../protocol/signals.js';
import type { AdmitRequest, Admitted, StepRef } from '../../../protocol/steps.js';
import { log } from '../../../support/log.js';
import { changesBoundValue } from '../../calls/bind.js';
import { redactor } from '../../checks/redact.js';
import type { Wording } from '../../language/wording/wording.js';
import type { Services } from '../../services.js';

/** Longer than any check that waits for no other server. */
const SLOW_CHECK_MS = 20;
const SCREENING = { type: 'screening', data: { messageId: '' } } as const;

type Screeners = Services & { wording: Wording };

interface Screening {
  ref: StepRef;
  request: AdmitRequest;
  input: Input;
}

export interface Screened {
  /** As the guardrails leave it. */
  input: Input;
  /** Set if the turn must not act on the input. */
  verdict?: 'blocked' | 'bound_changed' | 'failed';
  facts?: Pick<Admitted, 'text' | 'language'>;
}

export async function screen(services: Screeners, screening: Screening): Promise<Screened> {
  const { ref, input } = screening;
  if (input.name === 'decision') return screenReason(services, screening, input.payload);
  if (input.name !== 'message') return { input };
  const tellSlow = () => services.store.events.append(ref.conversationId, [SCREENING]).catch(() => {});
  const mayBeSlow = services.checks.has('input') || services.checks.has('slowInput');
  const slow = mayBeSlow ? setTimeout(tellSlow, SLOW_CHECK_MS) : undefined;
  try {
    return await screenMessage(services, screening, input.payload);
  } catch (error) {
    // Nothing here needs the store, so another attempt would fail alike, and hold up every later message.
    Context.current().cancellationSignal.throwIfAborted();
    log.error({ conversationId: ref.conversationId, messageId: ref.messageId, err: error }, 'An admission failed');
    // No guardrail may have seen the text, so it is not kept.
    return { input: { name: 'message', payload: { text: '' } }, verdict: 'failed' };
  } finally {
    clearTimeout(slow);
  }
}

/** A decision's reason reaches the model as a message does. If it is blocked, the decision stands without it. */
async function screenReason({ checks }: Services, { ref, request }: Screening, decision: Decision): Promise<Screened> {
  const { owner: userId, context } = request.conversation;
  let { reason } = decision;
  for (const point of ['input', 'slowInput'] as const) {
    if (!reason) break;
    const signal = Context.current().cancellationSignal;
    const verdict = await checks.run(point, reason, {
      conversationId: ref.conversationId,
      messageId: ref.messageId,
      userId,
      context,
      signal,
    });
    reason = verdict.blocked ? '' : verdict.value;
  }
  return {
    input: { name: 'decision', payload: { ...decision, reason } },
    facts: reason === decision.reason ? undefined : { text: reason },
  };
}

async function screenMessage(services: Screeners, screening: Screening, given: Message): Promise<Screened> {
  const { conversation } = screening.request;
  const { message, blocked } = await guard(services, screening, given);
  const rebinds = changesBoundValue(services.catalog, conversation, message.context);
  const language = await services.wording.languageOf(message, conversation);
  return {
    input: { name: 'message', payload: message },
    verdict: rebinds ? 'bound_changed' : blocked ? 'blocked' : undefined,
    facts: {
      ...(message.text !== given.text && { text: message.text.slice(0, MAX_QUERY_CHARS) }),
      ...(language !== conversation.language && { language }),
    },
  };
}

async function guard({ checks, config }: Services, { ref, request }: Screening, given: Message) {
  const { conversation, joining } = request;
  const history = conversation.turn === 0 && !joining ? given.history : undefined;
  const message: Message = { ...given, history, stamp: undefined };
  // Slow checks run beside the model call, unless the message gets no call of its own.
  const slowHere = (joining || conversation.withHuman) && checks.has('slowInput');
  if (!checks.has('input') && !slowHere && !history) return { message, blocked: false };

  const context = {
    conversationId: ref.conversationId,
    messageId: request.item.id,
    userId: given.userId,
    context: { ...conversation.context, ...given.context },
    signal: Context.current().cancellationSignal,
  };
  const quick = await checks.run('input', given.text, context);
  if (quick.blocked) {
    // The transcript keeps a blocked message, and a block cuts the other guardrails short.
    const kinds = config.guardrails.input.flatMap(({ redact }) => redact ?? []);
    const text = kinds.length > 0 ? redactor([...new Set(kinds)])(given.text) : given.text;
    return { message: { ...message, text, history: undefined }, blocked: true };
  }
  const blocked = slowHere && (await checks.run('slowInput', quick.value, context)).blocked;
  return {
    message: { ...message, text: quick.value, history: history && (await guardHistory(checks, history, context)) },
    blocked,
  };
}

type Line = NonNullable<Message['history']>[number];

/** What the guardrails would not let a user say, a sender cannot bring in as history. */
async function guardHistory(checks: Checks, history: Line[], context: CheckContext): Promise<Line[]> {
  const passed: Line[] = [];
  for (const line of history) {
    const verdict = await checks.run('input', line.text, context);
    if (!verdict.blocked) passed.push({ ...line, text: verdict.value });
  }
  // A slow check costs a request, so it gets all lines at once, and ever smaller parts only of what it blocks.
  const sift = async (lines: Line[]): Promise<Line[]> => {
    const { blocked } = await checks.run('slowInput', lines.map(({ text }) => text).join('\n'), context);
    if (!blocked || lines.length === 1) return blocked ? [] : lines;
    const half = lines.length >> 1;
    return (await Promise.all([lines.slice(0, half), lines.slice(half)].map(sift))).flat();
  };
  return passed.length > 0 ? sift(passed) : passed;
}
