import { z } from 'zod';
import type { CheckContext, CheckPoint, CheckPoints } from '../checks.js';
import type { Args, State } from '../reply.js';
import type { Entry } from '../transcript.js';
import { duration } from './duration.js';
import { endpointSchema } from './model.js';

type Awaitable<Value> = Value | Promise<Value>;

/** Nothing or `true` passes, and `false` blocks. The reason of a `block` may be shown to the model. */
export type Ruling<Value> = undefined | boolean | { replace: Value } | { block: string };

export type Check<Value> = (value: Value, context: CheckContext) => Awaitable<Ruling<Value>> | Awaitable<void>;

/** What a custom proposer is told about one step of a turn. */
export interface ProposerTurn extends CheckContext {
  /** The user's message. Missing when a decision or a client's result began the turn. */
  text?: string;
  /** The summary of the turns that `entries` no longer holds. */
  summary?: string;
  /** The conversation so far, this turn's calls and results included. */
  entries: Entry[];
  /** Counts this turn's steps from 0. A step follows each round of calls. */
  step: number;
  tasks: State['tasks'];
  language: string;
  /** Set at a limit: calls are ignored. */
  mustAnswer: boolean;
}

export type ProposerAnswer = string | { text?: string; calls?: { tool: string; args?: Args }[] };

export type CustomProposer = (turn: ProposerTurn) => Awaitable<ProposerAnswer | undefined>;

const code = <Fn>() => z.custom<Fn>((value) => typeof value === 'function', 'must be a function, set in errand.ts');

/** Unicode mode refuses everyday escapes such as `\-`, so only a pattern that needs it gets it. */
const NEEDS_UNICODE = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u;

export const pattern = z
  .string()
  .overwrite((source) => source.replace(/\n$/, '')) // YAML's `|` and `>` end their text with one.
  .min(1)
  .transform((source, context) => {
    try {
      return new RegExp(source, NEEDS_UNICODE.test(source) ? 'iu' : 'i');
    } catch (error) {
      const problem = (error as SyntaxError).message.split(': ').at(-1);
      context.addIssue({ code: 'custom', message: `is not a regular expression: ${problem}` });
      return z.NEVER;
    }
  });

const personalKind = z.enum(['email', 'phone', 'card', 'account']);
const KINDS = ['deny', 'redact', 'check', 'url', 'moderation', 'judge'] as const;

const guardrailSchema = z
  .strictObject({
    deny: pattern.optional().describe('Blocks text that matches this regular expression, in any case.'),
    redact: z.array(personalKind).min(1).optional().describe('Replaces these with a placeholder, such as [card].'),
    check: code<Check<string>>().optional().describe('A function that passes, replaces or blocks the text.'),
    url: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe('Is sent `{text}` and answers `{allow}`.'),
    moderation: z.literal(true).optional().describe("Blocks what the provider's moderation endpoint flags."),
    judge: z.string().min(1).optional().describe('A policy, against which a model judges the text.'),
    headers: z.record(z.string(), z.string()).optional().describe('Sent to `url`.'),
    model: endpointSchema.optional().describe('For `judge` and `moderation`, in place of the main provider.'),
    name: z.string().min(1).optional().describe('Names the guardrail in logs, and to a model that must try again.'),
    timeout: duration.prefault('10s').describe('A guardrail that has not answered by then has failed.'),
    onError: z.enum(['block', 'pass']).default('block').describe('What becomes of the text if the guardrail fails.'),
  })
  .refine(
    (guardrail) => KINDS.filter((kind) => guardrail[kind] !== undefined).length === 1,
    `must have exactly one of ${KINDS.join(', ')}`,
  );

/** The point at which each hook runs. */
export const HOOK_POINTS = {
  beforeTurn: 'input',
  tools: 'tools',
  beforeModel: 'request',
  afterModel: 'response',
  beforeCall: 'call',
  afterCall: 'result',
  compaction: 'compaction',
  retry: 'retry',
  fallback: 'fallback',
  afterTurn: 'reply',
} as const satisfies Record<string, CheckPoint>;

export type HookName = keyof typeof HOOK_POINTS;
export type Hooks = { [Name in HookName]?: Check<CheckPoints[(typeof HOOK_POINTS)[Name]]> };

const hooksSchema = z.strictObject(
  Object.fromEntries(Object.keys(HOOK_POINTS).map((name) => [name, code().optional()])),
) as z.ZodType<Hooks, Hooks>;

export const checksKeys = {
  guardrails: z
    .strictObject({
      input: z.array(guardrailSchema).default([]).describe("Check the user's text."),
      output: z.array(guardrailSchema).default([]).describe('Check every reply. Its text is held until it has passed.'),
      regenerate: z.number().int().min(0).max(5).default(0).describe('Times that a model may rewrite blocked output.'),
    })
    .prefault({}),
  hooks: hooksSchema.default({}).describe('Functions that pass, replace or block a value at fixed points of a turn.'),
  proposer: code<CustomProposer>().optional().describe('A function that may answer a turn in place of the model.'),
};

export type Guardrail = z.output<typeof guardrailSchema>;
export type PersonalKind = z.output<typeof personalKind>;

export const isPersonalKind = (name: string): name is PersonalKind => personalKind.safeParse(name).success;
