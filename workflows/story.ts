// What operators read in the Temporal UI. It names tools and parameters, and never holds a value or a user's text.

import { defineSearchAttributeKey } from '@temporalio/common';
import { setCurrentDetails, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import { needsAttention } from '../protocol/attention.js';
import type { Wait } from '../protocol/call.js';
import { type Conversation, hasUnseenError, missingOf, phaseOf } from '../protocol/conversation.js';
import type { ClosedCall, Draft } from '../protocol/draft.js';
import { ATTENTION_ATTRIBUTE, conversationIdOf, PHASE_ATTRIBUTE, workflowPathOf } from '../protocol/names.js';
import type { Refusal } from '../protocol/refusal.js';
import type { Item } from '../protocol/steps.js';
import type { RanCall, Turn } from './gate/index.js';

/** Of the 400 bytes that Temporal allows a summary. */
const MAX_SUMMARY_CHARS = 120;
const MAX_LISTED = 20;

const phaseKey = defineSearchAttributeKey(PHASE_ATTRIBUTE, 'KEYWORD');
const attentionKey = defineSearchAttributeKey(ATTENTION_ATTRIBUTE, 'BOOL');

const clip = (text: string) => (text.length > MAX_SUMMARY_CHARS ? `${text.slice(0, MAX_SUMMARY_CHARS - 1)}…` : text);

function outcomeOf({ tool, status, httpStatus, cached, rule }: RanCall | ClosedCall): string {
  const known = status === 'unknown' ? status : (httpStatus ?? status);
  return `${tool} → ${known}${cached ? ', cached' : ''}${rule ? ` by ${rule}` : ''}`;
}

/** A step's summary is fixed before it runs, so each call's outcome is told by the step that follows it. */
function after({ ran, closed }: Turn, told: Turn, step: string): string {
  const calls = [...ran.slice(told.ran.length), ...closed.slice(told.closed.length).filter(({ rule }) => rule)];
  return clip(calls.length > 0 ? `${calls.map(outcomeOf).join('; ')}. ${step}` : step);
}

/** `told` is the turn as it was at the last summary that told outcomes. */
export const proposeSummary = (turn: Turn, told: Turn) =>
  after(turn, told, turn.step + turn.ran.length === 0 ? 'Understand the message' : 'Decide what is next');

export const commitSummary = (turn: Turn, told: Turn, draft: Draft) =>
  after(turn, told, draft.parts.length === 0 ? 'Record, with no reply' : replyInWords(turn.conversation, draft));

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

/** A signal that got no turn. */
export interface Refused {
  name: Item['name'];
  code: Refusal['code'];
}

/** Nothing can change the search attributes of a closed run, which would be listed as in need of attention for good. */
export function clearAttention(): void {
  if (workflowInfo().typedSearchAttributes.get(attentionKey))
    upsertSearchAttributes([{ key: attentionKey, value: null }]);
}

/** Sets the run's details, which cost nothing, and its search attributes, which cost an action and so only on change. */
export function showState(conversation: Conversation, working: boolean, refused?: Refused): void {
  setCurrentDetails(detailsOf(conversation, working, refused));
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
function detailsOf(conversation: Conversation, working: boolean, refused?: Refused): string {
  const { turn, tasks, waits, unsettled, notices = [], lastReply } = conversation;
  const lines = [
    ...unsettled.map(
      (callId) => `**Outcome unknown.** Check the API, then run ${code(`errand settle ${callId} ok|failed`)}`,
    ),
    ...(lastReply && hasUnseenError(conversation)
      ? [
          `**The last turn ended in an error:** ${code(lastReply.stopReason)}. Once it is seen to, run ${commandFor('acknowledge')}`,
        ]
      : []),
    ...(conversation.withHuman
      ? [`**A person is in charge.** To give it back, run ${commandFor('handover', 'assistant')}`]
      : []),
    ...(refused
      ? [
          `**The latest signal, ${code(refused.name)}, was refused:** ${code(refused.code)}. The result of its \`admit\` step has the detail`,
        ]
      : []),
    ...waits.map((wait) => `${code(wait.tool)} ${waitInWords(wait)}: call ${code(wait.callId)}${howToDecide(wait)}`),
    ...notices.map(({ at }) => `A notice is due at ${timeOf(at)}`),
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

const howToDecide = ({ waitingFor, callId }: Wait) =>
  waitingFor === 'approver' ? `. Run ${code(`errand approve ${callId}`)} or ${code(`errand deny ${callId}`)}` : '';

/** A sender chooses the conversation's id, so one that a shell would act on is left for the reader to fill in. */
function commandFor(name: string, ...args: string[]): string {
  const id = conversationIdOf(workflowInfo().workflowId);
  return code(['errand', name, /^\w[\w.:@-]*$/.test(id) ? id : 'ID', ...args].join(' '));
}

function waitInWords({ waitingFor, expiresAt, held, workflowId }: Wait): string {
  if (expiresAt !== undefined) return `waits for the ${waitingFor} until ${timeOf(expiresAt)}`;
  if (held) return 'has ended, and the user is told after the handover';
  if (!workflowId) return 'is running';
  return `is running as [a workflow](${workflowPathOf(workflowInfo().namespace, workflowId)})`;
}

const code = (text: string) => `\`${text.replaceAll('`', '')}\``;
const names = (list: string[]) => list.map(code).join(', ') || 'nothing';
const timeOf = (at: number) => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
