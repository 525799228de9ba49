// What a source yields. The catalog adds the name, the settings and the guards that make an operation a tool.
import type { Args } from '../../protocol/reply.js';
import type { CallContext, Schema, Success, Tool } from '../../protocol/tool.js';
import type { Credentials } from './credentials/credentials.js';

export interface Attempt {
  /** Checked, with bound values and defaults. */
  args: Args;
  context: CallContext;
  effect: 'read' | 'write';
  /** For opening a session. `Send` may be given newer ones. */
  credentials: Credentials;
}

/** A success as it came, before credentials are removed and overrides applied. */
export interface Answer extends Omit<Success, 'reuseFor'> {
  /** Milliseconds for which the API says that it stays true. */
  freshFor?: number;
  retryAfterMs?: number;
}

/** What it throws may have had an effect, unless it is a `Failure` that says otherwise. */
export type Send = (credentials: Credentials, signal: AbortSignal) => Promise<Answer>;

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
  /** Throws a `UsageError` if its description is too flawed to use. Called first, and only if it becomes a tool. */
  proofread?(): void;
  /** The whole object schema. Called when first needed. */
  parameters(): Schema;
  /** Does all that can fail with no effect. Absent if another program runs the tool. */
  prepare?(attempt: Attempt): Send | Promise<Send>;
  /** Prepares a read of a job's status. Only an HTTP operation has it. */
  follow?(location: string): Send;
  workflow?: Tool['workflow'];
}

export interface Source {
  operations: Operation[];
  close?(): Promise<void>;
}
