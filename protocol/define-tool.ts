// Tools written in code. This imports only types, so that any program can afford it.
import type { z } from 'zod';

export interface ToolCall {
  /** The same on every attempt: use it as the idempotency key of whatever the tool changes. */
  callId: string;
  conversationId: string;
  userId?: string;
  /** The conversation's context, as its callers supplied it. */
  context: Record<string, unknown>;
  /** Fires at the timeout and, for a read, when the turn is cancelled. */
  signal: AbortSignal;
}

export interface CodeTool<Parameters extends z.ZodType = z.ZodType> {
  name: string;
  description: string;
  /** A zod object. Leave it out for a tool that takes nothing. */
  parameters?: Parameters;
  /** Whether the tool changes nothing. Otherwise it is a write: confirmed first, and run at most once. */
  readOnly?: boolean;
  /** Gives text, or a value that can be written as JSON. */
  run(args: z.output<Parameters>, call: ToolCall): unknown;
}

/** Gives a tool source: list it under `tools` in `errand.ts`, or export it from a `module`. */
export function defineTool<Parameters extends z.ZodType>(tool: CodeTool<Parameters>): { code: CodeTool } {
  return { code: tool };
}

/** Thrown by a tool to say that it changed nothing. After any other error, a write's outcome is unknown. */
export class ToolFailure extends Error {
  override name = 'ToolFailure';
}
