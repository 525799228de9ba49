// What comes out of a conversation. Workflow code imports only the types.
import { z } from 'zod';

const args = z.record(z.string(), z.unknown());

export const usageSchema = z.object({
  modelCalls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().optional(),
});

export const pendingSchema = z.object({
  callId: z.string(),
  tool: z.string(),
  args,
  waitingFor: z.enum(['user', 'approver', 'client', 'job']),
  /** The call as its confirmation words it, in Markdown. */
  summary: z.string().optional(),
  /** For a job that is one of the team's Temporal workflows. */
  workflowId: z.string().optional(),
});

export const endedCallSchema = z.object({
  callId: z.string(),
  tool: z.string(),
  args,
  cached: z.boolean(),
  status: z.enum(['ok', 'failed', 'denied', 'unknown', 'skipped']),
});

export const replySchema = z.object({
  conversationId: z.string(),
  messageId: z.string(),
  text: z.string(),
  language: z.string(),
  kind: z.enum(['answer', 'question', 'confirmation', 'pending', 'fallback', 'blocked', 'cancelled', 'error']),
  missing: z.array(z.string()),
  awaitingContinuation: z.boolean(),
  pending: z.array(pendingSchema),
  calls: z.array(endedCallSchema),
  usage: usageSchema,
  stopReason: z.string(),
  output: z.unknown().optional(),
  /** Who wrote a notice. */
  author: z.string().optional(),
  /** Answers on offer. Sending a button's `payload` as the next message chooses it. */
  buttons: z.array(z.object({ title: z.string(), payload: z.string() })).optional(),
});

export const stateSchema = z.object({
  /** Left out for the top level. */
  assistant: z.string().optional(),
  phase: z.enum(['idle', 'working', 'collecting', 'waiting', 'human']),
  tasks: z.array(z.object({ tool: z.string(), collectedParams: args, missing: z.array(z.string()) })),
  turnCount: z.number(),
  awaitingContinuation: z.boolean(),
  language: z.string().nullable(),
  originalQuery: z.string().nullable(),
  pending: z.array(pendingSchema),
  lastReply: replySchema.nullable(),
});

/** JSON values by parameter name. An integer past 2^53 is a string of its digits. */
export type Args = z.infer<typeof args>;
export type Usage = z.infer<typeof usageSchema>;
export type Pending = z.infer<typeof pendingSchema>;
export type EndedCall = z.infer<typeof endedCallSchema>;
export type CallStatus = EndedCall['status'];
export type Reply = z.infer<typeof replySchema>;
export type Button = NonNullable<Reply['buttons']>[number];
export type State = z.infer<typeof stateSchema>;
export type Phase = State['phase'];
