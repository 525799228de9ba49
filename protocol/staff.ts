// What staff ask for and are given: lists of conversations and calls, and stats. Times are epoch milliseconds.
import { z } from 'zod';
import { REASONS } from './attention.js';
import { endedCallSchema, pendingSchema, stateSchema } from './reply.js';

const text = z.string();
const count = z.int();

export const listedConversationSchema = z.object({
  id: text,
  owner: text.optional(),
  assistant: text.optional().describe('Left out for the top level.'),
  phase: stateSchema.shape.phase,
  turns: count,
  updatedAt: z.number(),
  attention: z.boolean(),
  reasons: z.array(z.enum(REASONS)),
  attentionSince: z.number().optional(),
  approvals: z.array(text).describe('The tool of each call that waits for an approver.'),
  summary: text.optional().describe('What the model wrote for the person to whom it handed over.'),
  takenBy: text.optional().describe('The staff member who has taken the conversation over.'),
  pushError: text.optional(),
});

export const listedCallSchema = endedCallSchema.extend({
  conversationId: text,
  assistant: text.optional(),
  effect: z.enum(['read', 'write']),
  status: z.enum([...endedCallSchema.shape.status.options, 'waiting', 'sending', 'running']),
  at: z.number(),
  waitingFor: pendingSchema.shape.waitingFor.optional(),
  fault: text.optional(),
  httpStatus: count.optional(),
  rule: text.optional(),
  by: text.optional(),
  staffNote: text.optional(),
  settledBy: text.optional(),
  workflowId: text.optional(),
  result: text.optional().describe("The start of the API's answer, or of the failure. Given only with `conversation`."),
});

/** How a task can end. */
export const ENDINGS = ['ok', 'failed', 'declined', 'refused', 'abandoned', 'unknown', 'skipped'] as const;
export type Ending = (typeof ENDINGS)[number];

const timed = z.object({ count, meanMs: z.number().optional() });
const totals = { conversations: count, handovers: count, costUsd: z.number(), replies: timed, approvals: timed };

export const statsSchema = z.object({
  since: z.number(),
  tools: z.array(
    z.object({
      tool: text,
      assistant: text.optional(),
      started: count,
      ...(Object.fromEntries(ENDINGS.map((ending) => [ending, count])) as Record<Ending, typeof count>),
      missing: z.record(text, count).describe('The parameters that abandoned tasks lacked.'),
    }),
  ),
  ...totals,
  days: z.array(z.object({ day: z.iso.date(), ...totals })).describe('Each UTC day on which something happened.'),
});

export type ListedConversation = z.infer<typeof listedConversationSchema>;
export type StaffCall = z.infer<typeof listedCallSchema>;
export type Stats = z.infer<typeof statsSchema>;
