// What a source yields. The catalog adds the name, the policy and the guards that make an operation a tool.
import type { Args } from '../../protocol/reply.js';
import type { CallContext, Schema, ToolResult } from '../../protocol/tool.js';
import type { Credentials } from './credentials/credentials.js';

export interface Attempt {
  /** Checked, with bound values and defaults. */
  args: Args;
  context: CallContext;
  effect: 'read' | 'write';
  /** For opening a session. `Send` may be given newer ones. */
  credentials: Credentials;
}

/** What it throws may have had an effect, unless it is a `Failure` that says otherwise. */
export type Send = (credentials: Credentials, signal: AbortSignal) => Promise<ToolResult>;

export interface Operation {
  /** As the source spells it. */
  name: string;
  description: string;
  tags?: string[];
  /** Whether it is known to change nothing. */
  readOnly: boolean;
  /** Milliseconds, where the source itself says. */
  cacheTtl?: number;
  /** Where calls go. Part of the fingerprint. */
  target: string;
  /** The whole object schema. Called when first needed. */
  parameters(): Schema;
  /** Does all that can fail with no effect. Absent if the caller's program runs the tool. */
  prepare?(attempt: Attempt): Send | Promise<Send>;
}

export interface Source {
  operations: Operation[];
  close?(): Promise<void>;
}
