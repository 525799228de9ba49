// What operators read in the Temporal UI. It names tools and parameters, and never holds a value or a user's text.
import { defineSearchAttributeKey } from '@temporalio/common';
import { setCurrentDetails, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import { type Conversation, missingOf, needsAttention, phaseOf } from '../protocol/conversation.js';
import type { Draft } from '../protocol/draft.js';
import { ATTENTION_ATTRIBUTE, PHASE_ATTRIBUTE } from '../protocol/names.js';
import type { RanCall, Turn } from './gate/index.js';

/** Of the 400 bytes that Temporal allows a summary. */
const MAX_SUMMARY_CHARS = 120;
const MAX_LISTED = 20;

const phaseKey = defineSearchAttributeKey(PHASE_ATTRIBUTE, 'KEYWORD');
const attentionKey = defineSearchAttributeKey(ATTENTION_ATTRIBUTE, 'BOOL');

const clip = (text: string) => (text.length > MAX_SUMMARY_CHARS ? `${text.slice(0, MAX_SUMMARY_CHARS - 1)}…` : text);

function outcomeOf({ tool, status, httpStatus, cached }: RanCall): string {
  const known = status === 'unknown' ? status : (httpStatus ?? status);
  return `${tool} → ${known}${cached ? ', cached' : ''}`;
}

/** A step's summary is fixed before it runs, so each call's outcome is told by the step that follows it. */
const after = (calls: RanCall[], step: string) =>
  clip(calls.length > 0 ? `${calls.map(outcomeOf).join('; ')}. ${step}` : step);

export const proposeSummary = (turn: Turn, justRan: RanCall[]) =>
  after(justRan, turn.step + justRan.length === 0 ? 'Understand the message' : 'Decide what is next');

export const commitSummary = ({ conversation }: Turn, justRan: RanCall[], draft: Draft) =>
  after(justRan, draft.parts.length === 0 ? 'Record, with no reply' : replyInWords(conversation, draft));

function replyInWords(conversation: Conversation, { kind, stopReason }: Draft): string {
  const { awaitingContinuation, waits } = conversation;
  if (awaitingContinuation) return 'Ask whether to continue';
  const toConfirm = waits.filter(({ waitingFor }) => waitingFor === 'user').map(({ tool }) => tool);
  const awaited = waits.map(({ tool, waitingFor }) => `the ${waitingFor} (${tool})`);
  const words = {
    answer: 'Answer',
    question: `Ask for ${missingOf(conversation).join(', ') || 'more'}`,
    confirmation: `Ask to confirm ${toConfirm.join(', ')}`,
    pending: `Wait for ${[...new Set(awaited)].join(', ') || 'a human'}`,
    fallback: 'Say that no tool served',
    blocked: 'Block',
    cancelled: 'Cancel',
    error: 'Report an error',
  }[kind];
  return stopReason === 'completed' || stopReason === kind ? words : `${words}: ${stopReason}`;
}

/** Sets the run's details, which cost nothing, and its search attributes, which cost an action and so only on change. */
export function showState(conversation: Conversation, working: boolean): void {
  setCurrentDetails(detailsOf(conversation, working));
  if (working || !conversation.limits?.searchable) return;
  const [phase, attention] = [phaseOf(conversation), needsAttention(conversation)];
  const shown = workflowInfo().typedSearchAttributes;
  // Unset means idle and in no need of attention, so that most conversations never pay for either.
  if ((shown.get(phaseKey) ?? 'idle') === phase && (shown.get(attentionKey) ?? false) === attention) return;
  upsertSearchAttributes([
    { key: phaseKey, value: phase === 'idle' ? null : phase },
    { key: attentionKey, value: attention || null },
  ]);
}

/** What needs an operator comes first, so that it is never among the lines left out. */
function detailsOf(conversation: Conversation, working: boolean): string {
  const { turn, tasks, waits, unsettled, lastReply } = conversation;
  const lines = [
    ...unsettled.map(
      (callId) => `**Outcome unknown.** Check the API, then run ${code(`errand settle ${callId} ok|failed`)}`,
    ),
    ...(lastReply?.kind === 'error' ? [`**The last turn ended in an error:** ${code(lastReply.stopReason)}`] : []),
    ...waits.map(
      ({ tool, callId, waitingFor, expiresAt }) =>
        `${code(tool)} waits for the ${waitingFor} until ${timeOf(expiresAt)}: call ${code(callId)}`,
    ),
    ...tasks.map(({ tool, collectedParams, missing }) => {
      const collected = Object.keys(collectedParams);
      return `${code(tool)} needs ${names(missing)}${collected.length > 0 ? `, and has ${names(collected)}` : ''}`;
    }),
    ...(lastReply?.calls ?? [])
      .filter(({ status }) => status === 'failed')
      .map(({ tool, callId }) => `${code(tool)} failed in the last turn: call ${code(callId)}`),
  ];
  const heading = `**${working ? 'working' : phaseOf(conversation)}** after ${turn} ${turn === 1 ? 'turn' : 'turns'}`;
  return [heading, '', ...lines.slice(0, MAX_LISTED).map((line) => `- ${line}`)].join('\n');
}

const code = (text: string) => `\`${text.replaceAll('`', '')}\``;
const names = (list: string[]) => list.map(code).join(', ') || 'nothing';
const timeOf = (at: number) => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
