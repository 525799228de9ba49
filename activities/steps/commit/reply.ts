// From the gate's draft to the Reply that may be shown.

import { Context } from '@temporalio/activity';
import { missingOf, pendingOf } from '../../../protocol/conversation.js';
import type { CallPhrase, Part, Phrase } from '../../../protocol/draft.js';
import { addUsage, isByModel, lastProposal, usageOf } from '../../../protocol/records.js';
import type { Args, CallStatus, Reply } from '../../../protocol/reply.js';
import type { Proposal } from '../../../protocol/transcript.js';
import { parseJson } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import { languageIn } from '../../language/wording/language.js';
import { checksOutput } from '../../services.js';
import { type Committing, type Ended, settledIn } from './ended.js';

type Wordless = Omit<Reply, 'text'>;

const TOLD_AS: Record<CallStatus, CallPhrase> = {
  ok: 'done',
  unknown: 'unknown',
  denied: 'denied',
  failed: 'skipped',
  skipped: 'skipped',
};

export async function replyTo(services: Committing, ended: Ended): Promise<Reply> {
  const frame = frameOf(services, ended);
  if (ended.draft.parts.length === 0) return { ...frame, text: '' };
  try {
    const worded: Reply = { ...frame, ...(await word(services, ended)) };
    const { passed, usage } = await guard(services, ended, worded);
    if (passed) return { ...passed, usage };
    const text = await inPlace(services, ended, 'blockedOutput');
    return { ...frame, text, usage, kind: 'blocked', stopReason: 'output_guardrail' };
  } catch (error) {
    // Wording does without a store that is down, so another attempt would fail alike, and hold up every later message.
    Context.current().cancellationSignal.throwIfAborted();
    log.error({ conversationId: frame.conversationId, messageId: frame.messageId, err: error }, 'A reply failed');
    const text = await inPlace(services, ended, 'error');
    return { ...frame, text, kind: 'error', stopReason: 'error' };
  }
}

/** The reply as the model is shown it later: with its own arguments wherever a hook has replaced them. */
export async function replyForModel(services: Committing, ended: Ended, reply: Reply): Promise<Reply> {
  const { conversation, outcomes, draft } = ended;
  // The journal has only the arguments that were sent, so the model is shown none of a call that is settled.
  const settled = services.checks.has('call') ? settledIn(ended).map(({ callId }) => ({ callId, proposed: {} })) : [];
  const replaced = [...conversation.waits, ...outcomes, ...draft.closed, ...settled].filter(({ proposed }) => proposed);
  if (replaced.length === 0 || !reply.text || reply.kind === 'blocked' || reply.stopReason === 'error') return reply;

  const own = <Call extends { callId: string; args: Args }>(call: Call): Call => ({
    ...call,
    args: replaced.find(({ callId }) => callId === call.callId)?.proposed ?? call.args,
  });
  const asProposed: Ended = {
    ...ended,
    conversation: {
      ...conversation,
      waits: conversation.waits.map((wait) => ({ ...own(wait), summary: wait.proposedSummary ?? wait.summary })),
    },
    outcomes: outcomes.map(own),
    draft: {
      ...draft,
      parts: draft.parts.map((part) => (part.say === 'call' ? { ...part, call: own(part.call) } : part)),
    },
  };
  const [real, { text }] = await Promise.all([word(services, ended), word(services, asProposed)]);
  if (text === real.text) return reply;
  // What a check has taken out of the reply must stay out of this one.
  return reply.text === real.text ? { ...reply, text } : replyTo(services, asProposed);
}

const teamOutcomes = ({ outcomes }: Ended) => outcomes.filter(({ builtin }) => !builtin);

function frameOf({ config }: Committing, ended: Ended): Wordless {
  const {
    ref,
    conversation,
    draft,
    records,
    opening: { input },
  } = ended;
  const calls = [...teamOutcomes(ended), ...settledIn(ended)];
  return {
    conversationId: ref.conversationId,
    messageId: ref.messageId,
    language: languageIn(conversation, config),
    kind: draft.kind,
    missing: missingOf(conversation),
    awaitingContinuation: conversation.awaitingContinuation,
    pending: pendingOf(conversation),
    calls: calls.map(({ callId, tool, args, cached, status }) => ({ callId, tool, args, cached, status })),
    usage: usageOf(records),
    stopReason: draft.stopReason,
    ...(input.name === 'notify' && input.payload.author && { author: input.payload.author }),
  };
}

async function word({ wording, store }: Committing, ended: Ended): Promise<Pick<Reply, 'text' | 'buttons' | 'output'>> {
  const { conversation, draft, opening, records } = ended;
  const { input, at: now } = opening;
  const proposal: Proposal | undefined =
    input.name === 'notify' ? { by: 'caller', text: input.payload.text } : lastProposal(records);
  const { text, buttons } = await wording.reply({
    parts: draft.parts,
    conversation,
    proposal,
    aside: records
      .flatMap((record) => (record.kind === 'proposal' ? record.proposal : []))
      .findLast(({ remark, buttons }) => remark || buttons),
    intro: introOf(ended),
    outcomes: teamOutcomes(ended),
    resultOf: async (callId) => (await store.calls.get(callId))?.body,
    now,
  });
  const output = draft.parts.some(({ say }) => say === 'text') ? proposal?.output : undefined;
  return { text, ...(output !== undefined && { output }), ...(buttons && { buttons }) };
}

/** The latest text that a model wrote beside the calls that wait, or after them. */
function introOf({ records, draft, conversation }: Ended): string | undefined {
  const proposals = records.filter((record) => record.kind === 'proposal');
  const first = proposals.findIndex(({ calls }) =>
    calls.some(({ callId }) => conversation.waits.some((wait) => wait.callId === callId)),
  );
  // Text beside a call that was then refused, or was no longer as agreed, describes something that is not so.
  const stands = ({ proposal, calls }: (typeof proposals)[number]) =>
    isByModel(proposal) &&
    proposal.text &&
    calls.length > 0 &&
    !calls.some(({ callId }) => draft.closed.some((call) => call.callId === callId));
  return first < 0 ? undefined : proposals.slice(first).findLast(stands)?.proposal.text;
}

/** Nothing has `passed` if a check blocked the reply. */
async function guard({ checks }: Committing, { ref, conversation, draft }: Ended, worded: Reply) {
  let { usage } = worded;
  if (!checksOutput(checks)) return { passed: worded, usage };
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
  const checked = fixed
    ? { blocked: false as const, value: worded.text }
    : await checks.run('output', worded.text, context);
  const verdict = checked.blocked
    ? checked
    : await checks.run('reply', { ...worded, text: checked.value, usage }, context);
  context.signal.throwIfAborted();
  if (verdict.blocked) return { usage };

  const { text } = verdict.value;
  const outputChanged = text !== worded.text && worded.output !== undefined;
  return { passed: { ...worded, text, ...(outputChanged && { output: parseJson(text, Number) }) }, usage };
}

/** Stands in for a reply that cannot be given. It still says what became of each write, with no value or result. */
async function inPlace({ wording }: Committing, { conversation, outcomes, opening }: Ended, phrase: Phrase) {
  const writes = outcomes
    .filter(({ effect }) => effect === 'write')
    .map(
      (call): Part => ({
        say: 'call',
        phrase: call.httpStatus === 202 ? 'accepted' : TOLD_AS[call.status],
        call: { ...call, args: {} },
      }),
    );
  const { text } = await wording.reply({
    parts: [...writes, { say: 'phrase', phrase }],
    conversation,
    outcomes: [],
    resultOf: async () => undefined,
    now: opening.at,
  });
  return text;
}
