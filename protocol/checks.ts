// The check seam. Guardrails and hooks both look at a value at a fixed point, and pass, replace or block it.
import type { Endpoint } from './config/model.js';
import type { Args, Reply, Usage } from './reply.js';
import type { Entry } from './transcript.js';

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

/** The value that each point looks at. */
export interface CheckPoints {
  /** The user's text, before it is stored. */
  input: string;
  /** The same text, for checks slow enough to run beside the model call. They can only pass or block. */
  slowInput: string;
  /** The tools about to be offered to the model. */
  tools: ToolDefinition[];
  /** A model request about to be sent. */
  request: { system: string; entries: Entry[] };
  /** A model's response. */
  response: { text: string; calls: { name: string; arguments: string }[] };
  /** A complete call, with the policy's facts: before any confirmation shows it, and again before it is dispatched. */
  call: { tool: string; args: Args; facts?: Args };
  /** A successful result, before it is stored: as text, and parsed if it is JSON. */
  result: { tool: string; args: Args; body: string; result?: unknown };
  /** A summary about to replace old turns in the prompt. Blocking it prunes them instead. */
  compaction: { summary: string };
  /** A model failure about to be retried. Blocking it moves on to the next model. */
  retry: { model: string; attempt: number; error: string };
  /** The next model, about to be tried. Blocking it skips that model. */
  fallback: { from: string; to: string; error: string };
  /** The text of a reply, before anyone sees it. */
  output: string;
  /** A reply about to be committed. Only its text can be replaced. */
  reply: Reply;
}

export type CheckPoint = keyof CheckPoints;

export interface CheckContext {
  conversationId: string;
  messageId: string;
  userId?: string;
  context: Args;
  signal: AbortSignal;
  /** Records a model request that a check makes. */
  meter?(usage: Usage): void;
}

/** `value` is what to go on with: the same value, or its replacement. A `stated` reason is in the team's own words. */
export type Verdict<Value> = { blocked: false; value: Value } | { blocked: true; reason: string; stated?: true };

export interface Checks {
  has(point: CheckPoint): boolean;
  /** Runs the checks of one point in order. Never throws: a check that fails blocks, unless configured otherwise. */
  run<Point extends CheckPoint>(
    point: Point,
    value: CheckPoints[Point],
    context: CheckContext,
  ): Promise<Verdict<CheckPoints[Point]>>;
}

/** What guardrails ask of a model provider. */
export interface CheckModels {
  /** One request that can call no tool. Gives the text of the answer, and throws if there is none. */
  ask(endpoint: Endpoint, question: { system: string; text: string }, context: CheckContext): Promise<string>;
  /** Whether the provider's moderation endpoint flags the text; `undefined` if its answer does not say. */
  moderate(
    endpoint: Endpoint,
    question: { model: string; input: string },
    context: CheckContext,
  ): Promise<boolean | undefined>;
}
