// The tool seam. Every source yields `Tool`s, and nothing else in Errand knows where one came from.

import type { FaultKind } from './call.js';
import type { Override } from './config/tools.js';
import type { Args } from './reply.js';

/** JSON Schema with references resolved and no cycles. */
export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  format?: string;
  enum?: unknown[];
  default?: unknown;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  /** Names that an object does not take, however open it is: its `readOnly` and its bound ones. */
  withheld?: string[];
  /** Its description is Markdown or HTML. */
  markup?: boolean;
  nullable?: boolean;
  /** A binary parameter: its value is the name of an attachment, whose bytes are sent. */
  file?: boolean;
  /** The kinds of private value whose marks it takes. Their values are checked apart. */
  marks?: string[];
  [keyword: string]: unknown;
}

export interface ToolSettings {
  confirm: 'user' | 'approver' | 'none';
  idempotent: boolean;
  /** The most milliseconds for which a result is reused; 0 for never. */
  cacheTtl: number;
  /** Milliseconds for one attempt. */
  timeout: number;
  attempts: number;
  /** The path in the conversation's context from which each bound value comes, by its dotted path in the arguments. */
  bind: Record<string, string[]>;
  /** Liquid, perhaps by language. */
  template?: string | Record<string, string>;
}

export interface CallContext {
  /** Also the idempotency key of a write. */
  callId: string;
  conversationId: string;
  userId?: string;
  context: Args;
  signal: AbortSignal;
  /** The latest of the conversation's attachments with this name. */
  attachment(name: string): Promise<{ name: string; mediaType: string; bytes: Uint8Array } | undefined>;
  /** Marks the private values in a text that is about to be cut short, since half of one would not be recognised. */
  conceal?(text: string): Promise<string>;
  /** The policy reads, so neither the model nor the user gets the result. */
  isFact?: true;
}

export interface Fault {
  kind: FaultKind;
  /** For the model and the operator. Holds no credential. */
  detail: string;
  httpStatus?: number;
  /** Whether the other side may have acted: after a 5xx, a reset or a timeout, but not a 4xx or a refused connection. */
  mayHaveActed: boolean;
  /** Whether another attempt could go differently. */
  transient: boolean;
  retryAfterMs?: number;
  /** Nothing was tried, so the call ends `skipped`. */
  skipped?: true;
}

export interface Success {
  ok: true;
  /** JSON or plain text, with numbers digit for digit, credentials removed and any projection applied. */
  body: string;
  httpStatus?: number;
  /** What the model is told before the body: a status other than 200, and headers that say where more is. */
  note?: string;
  /** The `Location` header as an absolute URL. */
  location?: string;
  /** How long the API asks to be left alone, after a 202 or a poll. */
  retryAfterMs?: number;
  /** Milliseconds for which a read's result may be reused, at most the tool's `cacheTtl`. Left out, it is not kept. */
  reuseFor?: number;
}

/** What a job's status URL answered. */
export interface Followed extends Success {
  /** `body` before any projection, for `finish.ok` and `finish.failed` alone. It must not be stored. */
  whole: string;
}

export type ToolResult = Success | { ok: false; fault: Fault };

export interface Tool {
  /** Fit for the model's wire: `^[A-Za-z0-9_-]{1,64}$`. */
  name: string;
  description: string;
  /** An object schema, without the bound parameters. */
  readonly parameters: Schema;
  /** Where `parameters` is abridged to suit a prompt, the whole of it, perhaps cyclic. For arguments.ts alone. */
  readonly wholeParameters?: Schema;
  effect: 'read' | 'write';
  /** `client`: the caller's program runs it. `workflow`: the team's Temporal worker does. `builtin`: one of Errand's own. */
  kind: 'remote' | 'client' | 'workflow' | 'builtin';
  /** What a `workflow` tool starts. */
  workflow?: { type: string; taskQueue: string };
  /** A built-in tool's `name`, unless one of the team's tools has taken that. */
  usualName?: string;
  /** A built-in tool that the gate carries out itself. */
  control?: 'drop' | 'handover';
  settings: ToolSettings;
  /** As the configuration has it. */
  override: Override;
  /** Changes when the operation, its parameters or its settings do, and is the same on every worker. */
  readonly fingerprint: string;
  /**
   * Makes one attempt, and never throws. Bound values are among `args`, each under its dotted path. Whatever can fail
   * with no effect (the circuit breaker, a concurrency slot, fetching a token) comes before `claim`; nothing is sent
   * unless `claim` gives true.
   */
  run(args: Args, context: CallContext, claim?: () => Promise<boolean>): Promise<ToolResult>;
  /** The arguments as `run` would send them: with each bound value in its place, and without those of `ask`. */
  inputOf?(args: Args): { input: Args } | { fault: Fault };
  /**
   * For an HTTP tool: one GET of a 202's `location` with the source's credentials. It never throws, and never leaves
   * the source's origin. A fault is about this request, not about the job; any 2xx is a success, whatever its body says.
   */
  follow?(location: string, context: CallContext): Promise<Followed | { ok: false; fault: Fault }>;
  /** Applies the override `project` to a result that another program has given. One that does not fit becomes empty. */
  project?(body: string): Promise<string>;
  /** With `finish.poll`: how the job stands by what `follow` gave. It never throws. */
  jobStatus?(answer: Followed): Promise<'running' | 'ok' | 'failed'>;
}

export interface Catalog {
  /** The team's tools in a stable order, without denied and built-in ones. */
  tools: readonly Tool[];
  /** Finds built-in tools too, but no denied one. */
  find(name: string): Tool | undefined;
  /** The built-in tools. */
  builtins: readonly Tool[];
  /** Every context path that some tool binds. */
  boundPaths: string[][];
  /** Marks the private values in a result that did not come through a tool's own `run` or `follow`. */
  conceal?(conversationId: string, text: string): Promise<string>;
  close(): Promise<void>;
}
