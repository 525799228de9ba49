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
  after(justRan, turn.step + justRan.length === 0 ? 'Understand the message' : 'Answer, or go on');

export function commitSummary({ conversation }: Turn, justRan: RanCall[], { kind, parts, stopReason }: Draft): string {
  if (parts.length === 0) return 'Record, with no reply';
  const waiting = conversation.waits.map(({ tool }) => tool).join(', ');
  if (conversation.awaitingContinuation) return after(justRan, 'Ask whether to continue');
  if (kind === 'question') return after(justRan, `Ask for ${missingOf(conversation).join(', ')}`);
  if (kind === 'confirmation') return after(justRan, `Ask to confirm ${waiting}`);
  return after(justRan, `Reply: ${kind}${stopReason === 'completed' ? '' : ` (${stopReason})`}`);
}

/** Sets the run's details, which cost nothing, and its search attributes, which cost an action and so only on change. */
export function showState(conversation: Conversation, working: boolean): void {
  setCurrentDetails(detailsOf(conversation, working));
  if (working || !conversation.limits?.searchable) return;
  const [phase, attention] = [phaseOf(conversation), needsAttention(conversation)];
  const shown = workflowInfo().typedSearchAttributes;
  if (shown.get(phaseKey) === phase && shown.get(attentionKey) === attention) return;
  upsertSearchAttributes([
    { key: phaseKey, value: phase },
    { key: attentionKey, value: attention },
  ]);
}

function detailsOf(conversation: Conversation, working: boolean): string {
  const { turn, tasks, waits, unsettled, lastReply, turnCount } = conversation;
  const names = (list: string[]) => list.map((name) => `\`${name.replaceAll('`', '')}\``).join(', ') || 'nothing';
  const lines = [
    ...tasks.map(
      ({ tool, collectedParams, missing }) =>
        `Collecting for \`${tool}\` (turn ${turnCount}): has ${names(Object.keys(collectedParams))}, needs ${names(missing)}`,
    ),
    ...waits.map(
      ({ tool, callId, waitingFor, expiresAt }) =>
        `\`${tool}\` waits for the ${waitingFor} until ${new Date(expiresAt).toISOString().slice(0, 16)}Z: call \`${callId}\``,
    ),
    ...unsettled.map((callId) => `**Outcome unknown.** Check the API, then run \`errand settle ${callId} ok|failed\``),
    ...(lastReply?.calls ?? [])
      .filter(({ status }) => status === 'failed')
      .map(({ tool, callId }) => `\`${tool}\` failed: call \`${callId}\``),
    ...(lastReply ? [`Last reply: ${lastReply.kind} (${lastReply.stopReason})`] : []),
  ];
  const heading = `**${working ? 'working' : phaseOf(conversation)}** after ${turn} ${turn === 1 ? 'turn' : 'turns'}`;
  return [heading, '', ...lines.slice(0, MAX_LISTED).map((line) => `- ${line}`)].join('\n');
}
