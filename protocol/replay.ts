// The replay format, one conversation a line, and what a batch asks of its activities. Workflow code imports only types.

import { z } from 'zod';
import type { FaultKind } from './call.js';
import { endedCallSchema, pendingSchema, replySchema, usageSchema } from './reply.js';
import { messageSchema, resultSchema as resultSignalSchema, signalSchemas } from './signals.js';
import type { Item } from './steps.js';
import type { Proposal } from './transcript.js';

export const REPLAY_VERSION = 1;

/** Stands for a result that `sets` refused, and that was therefore never stored. */
export const WITHHELD = 'This result was withheld.';

const extras = z.object({ provider: z.string(), data: z.record(z.string(), z.unknown()) }).optional();

const proposalSchema = z.object({
  by: z.enum(['plain', 'model', 'rules', 'caller', 'custom']).default('model'),
  text: z.string().optional(),
  calls: z.array(z.object({ name: z.string(), arguments: z.string(), extras })).optional(),
  extras,
  ending: z.enum(['outcomes', 'question', 'fallback', 'blocked', 'error']).optional(),
  stopReason: z.string().optional(),
  output: z.unknown().optional(),
  model: z
    .object({ name: z.string(), promptHash: z.string().optional(), offered: z.array(z.string()).optional() })
    .optional(),
}) satisfies z.ZodType<Proposal>;

const callSchema = endedCallSchema.pick({ tool: true, args: true });

const resultSchema = z.strictObject({
  ...callSchema.shape,
  /** `running` is a job that outlasted the turn. */
  status: z.enum(['ok', 'failed', 'unknown', 'skipped', 'running']).default('ok'),
  body: z.string().optional(),
  fault: z.custom<FaultKind>((value) => typeof value === 'string').optional(),
  httpStatus: z.number().optional(),
  noStore: z.boolean().optional(),
});

const recordedSchema = z.strictObject({
  /** The proposal of each step. */
  model: z.array(proposalSchema).default([]),
  tools: z.array(resultSchema).default([]),
  /** How the job ended that a `result` is about. */
  ending: resultSchema
    .pick({ fault: true })
    .extend({ status: z.enum(['ok', 'failed', 'unknown']), body: z.string() })
    .optional(),
  /** What the policy read, in order. A read that failed has no `body`. */
  facts: z.array(z.strictObject({ ...callSchema.shape, body: z.string().optional() })).optional(),
  /** The calls that the policy refused. */
  refusals: z.array(z.strictObject({ ...callSchema.shape, rule: z.string() })).optional(),
  /** The reply's wording. Another one counts as "reworded". */
  text: z.string().optional(),
  usage: usageSchema.optional(),
  /** Milliseconds spent on the model and the tools. No report uses it, since a replay never sends a write. */
  ms: z.number().optional(),
  /** Milliseconds spent on the model. */
  modelMs: z.number().optional(),
  /** The call that a decision, a result or a settlement was about. Its id differs between runs. */
  about: callSchema.optional(),
  /** A "yes" that was sent before the confirmation had arrived. */
  early: z.boolean().optional(),
  blocked: z.enum(['input', 'output']).optional(),
  /** What ended the turn after its recorded steps. `stopped` is a cancel of that turn alone. */
  stopped: z.enum(['cancelled', 'stopped', 'deadline', 'error']).optional(),
  /** Tools that an operator had paused. */
  paused: z.array(z.string()).optional(),
  /** Each attachment's bytes, by its id. */
  files: z.record(z.string(), z.base64()).optional(),
});

/** The model and the API of one turn, as a person writes them. */
const givenSchema = z.strictObject({
  /** The model's response at each step. */
  model: z
    .array(
      z
        .strictObject({
          calls: z.array(z.strictObject({ tool: z.string(), args: callSchema.shape.args.default({}) })).optional(),
          text: z.string().optional(),
        })
        .refine(({ calls, text }) => calls?.length || text, 'must have `calls` or a `text`'),
    )
    .default([]),
  /** A tool's calls take its results in order, and the last one serves any further call. */
  results: z
    .array(
      z.strictObject({
        tool: z.string(),
        result: z.unknown().optional(),
        status: z.int('must be an HTTP status, such as 404').min(200).max(599).default(200),
      }),
    )
    .default([]),
});

const partial = <Shape extends z.ZodRawShape>({ shape }: z.ZodObject<Shape>) => z.strictObject(shape).partial();

const expectSchema = partial(
  replySchema.extend({
    calls: z.array(partial(endedCallSchema)),
    pending: z.array(partial(pendingSchema)),
    usage: partial(usageSchema),
    buttons: z.array(partial(replySchema.shape.buttons.unwrap().element)),
  }),
);

const CLOCK = 'must be a time with its zone, such as 2027-03-05T14:30:00Z';
const time = z
  .string()
  .overwrite((text) => text.replace(' ', 'T'))
  .check(z.iso.datetime({ offset: true, error: CLOCK }));

const ofEveryTurn = {
  at: z.union([time, z.number().min(1e11, CLOCK).max(1e14, CLOCK)], CLOCK).optional(),
  expect: expectSchema.optional(),
  recorded: recordedSchema.optional(),
  given: givenSchema.optional(),
};

const signalTurn = <Name extends string, Shape extends z.ZodRawShape>(name: Name, { shape }: z.ZodObject<Shape>) =>
  z.strictObject({ signal: z.literal(name), ...shape, ...ofEveryTurn });

const { decision, settle, notify, handover, cancel, acknowledge } = signalSchemas;

const turnSchema = z.discriminatedUnion(
  'signal',
  [
    z.strictObject({
      signal: z.literal('message').optional(),
      ...messageSchema.shape,
      /** Messages that steered this turn while it ran. */
      joined: z.array(messageSchema).optional(),
      ...ofEveryTurn,
    }),
    signalTurn('decision', decision.partial({ callId: true })),
    signalTurn('result', resultSignalSchema.partial({ callId: true })),
    signalTurn('settle', settle.partial({ callId: true })),
    signalTurn('notify', notify),
    signalTurn('handover', handover),
    signalTurn('cancel', cancel),
    signalTurn('acknowledge', acknowledge),
    signalTurn('expire', z.object({})),
  ],
  'must be message, decision, result, settle, notify, handover, cancel, acknowledge or expire',
);

export const scriptSchema = z.object({
  version: z.literal(REPLAY_VERSION, `must be ${REPLAY_VERSION}. A newer format needs a newer Errand`).optional(),
  id: z.union([z.string(), z.number()]).transform(String).optional(),
  /** For each message and notice that names none. */
  assistant: messageSchema.shape.assistant,
  turns: z
    .array(
      turnSchema.refine(({ given, recorded }) => !(given && recorded), {
        path: ['given'],
        error: 'cannot stand beside `recorded`',
      }),
    )
    .min(1, 'must hold at least one turn'),
});

/** A conversation to replay. */
export type Script = z.output<typeof scriptSchema>;
export type ScriptTurn = Script['turns'][number];
export type Expected = z.output<typeof expectSchema>;
export type Recorded = z.output<typeof recordedSchema>;
export type Given = z.output<typeof givenSchema>;
export type RecordedResult = Recorded['tools'][number];

/** Where a replay gets the model's responses and the results of reads. */
export interface Sources {
  model: 'recorded' | 'live';
  tools: 'recorded' | 'live';
}

export interface Batch {
  concurrency: number;
  /** How many conversations earlier runs of the batch began. */
  begun: number;
}

export interface BatchActivities {
  /** Closes conversation number `ended`, and opens number `next`. Gives nothing if there is none. */
  turnOver(request: { ended?: number; next?: number }): Promise<{ conversationId: string; inbox: Item[] } | undefined>;
}
