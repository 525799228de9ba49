// From the gate's draft to the Reply that may be shown.
import { Context } from '@temporalio/activity';
import { missingOf, pendingOf } from '../../protocol/conversation.js';
import type { EndedCall, Reply } from '../../protocol/reply.js';
import type { Proposal } from '../../protocol/transcript.js';
import { parseJson } from '../../support/json.js';
import type { Services } from '../services.js';
import { addUsage, lastProposal, usageOf } from '../turn-record.js';
import { DEFAULT_LANGUAGE } from '../wording/language.js';
import type { Wording } from '../wording/wording.js';
import { type Ended, settledIn } from './ended.js';

export async function word({ wording, store, config }: Services & { wording: Wording }, ended: Ended): Promise<Reply> {
  const { ref, conversation, draft, opening, records } = ended;
  const { input } = opening;
  const outcomes = ended.outcomes.filter(({ builtin }) => !builtin);
  const proposal: Proposal | undefined =
    input.name === 'notify' ? { by: 'caller', text: input.payload.text } : lastProposal(records);
  const resultOf = async (callId: string) => (await store.calls.get(callId))?.body;
  const { text, buttons } = await wording.reply({
    parts: draft.parts,
    conversation,
    proposal,
    outcomes,
    resultOf,
    now: opening.at,
  });
  const calls = outcomes.map(
    ({ callId, tool, args, cached, status }): EndedCall => ({ callId, tool, args, cached, status }),
  );
  return {
    conversationId: ref.conversationId,
    messageId: ref.messageId,
    text,
    language: conversation.language ?? config.language ?? DEFAULT_LANGUAGE,
    kind: draft.kind,
    missing: missingOf(conversation),
    awaitingContinuation: conversation.awaitingContinuation,
    pending: pendingOf(conversation),
    calls: [...calls, ...settledIn(ended)],
    usage: usageOf(records),
    stopReason: draft.stopReason,
    ...(proposal?.output !== undefined && draft.parts.some(({ say }) => say === 'text') && { output: proposal.output }),
    ...(buttons && { buttons }),
  };
}

export async function guard(
  { checks, wording }: Services & { wording: Wording },
  ended: Ended,
  worded: Reply,
): Promise<Reply> {
  if (!checks.has('output') && !checks.has('reply')) return worded;
  const { ref, conversation, draft, opening } = ended;
  let { usage } = worded;
  const context = {
    ...ref,
    userId: conversation.owner,
    context: conversation.context,
    signal: Context.current().cancellationSignal,
    meter(more: Reply['usage']) {
      usage = addUsage(usage, more);
    },
  };
  // Errand's fixed phrases need no check, and a guardrail that is down must not turn "cancelled" into "blocked".
  const fixed = draft.kind !== 'question' && draft.parts.every(({ say }) => say === 'phrase');
  const text = fixed
    ? { blocked: false as const, value: worded.text }
    : await checks.run('output', worded.text, context);
  const verdict = text.blocked ? text : await checks.run('reply', { ...worded, text: text.value, usage }, context);
  context.signal.throwIfAborted();

  const { output, buttons, ...rest } = { ...worded, usage };
  if (!verdict.blocked) {
    const changed = verdict.value.text !== worded.text && output !== undefined;
    return {
      ...worded,
      usage,
      text: verdict.value.text,
      ...(changed && { output: parseJson(verdict.value.text, Number) }),
    };
  }
  const parts = [{ say: 'phrase', phrase: 'blockedOutput' }] as const;
  const said = await wording.reply({
    parts: [...parts],
    conversation,
    outcomes: [],
    resultOf: async () => undefined,
    now: opening.at,
  });
  return { ...rest, text: said.text, kind: 'blocked', stopReason: 'output_guardrail' };
}
