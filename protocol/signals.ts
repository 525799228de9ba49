// What senders put into a conversation. Workflow code imports only the types.
import { z } from 'zod';
import { MAX_CONTEXT_BYTES, MAX_ID_BYTES, MAX_TEXT_BYTES, type SignalName } from './names.js';

const within = (bytes: number) => (text: string) => Buffer.byteLength(text) <= bytes;

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const idSchema = z
  .string()
  .min(1)
  .refine(within(MAX_ID_BYTES), `must be at most ${MAX_ID_BYTES} bytes`)
  .regex(/^\P{Cc}*$/u, 'must not hold control characters');
export const timeZoneSchema = z.string().refine(isTimeZone, 'must be an IANA time zone, such as Europe/Tallinn');
const text = z.string().refine(within(MAX_TEXT_BYTES), `must be at most ${MAX_TEXT_BYTES} bytes`);
const object = z.record(z.string(), z.unknown());

/** Written by Errand's client. A bare signal has none. */
const stamp = z.object({
  /** The id of the store in which the sender waits for the reply. */
  store: z.string(),
  /** The number of the latest turn that had ended when this was sent. */
  after: z.number().int().nonnegative(),
  /** The sender has put marks in the place of private values, and left no others. */
  marked: z.literal(true).optional(),
});

const envelope = z.strictObject({ id: idSchema.optional(), stamp: stamp.optional() });

const replyTo = z.strictObject({ channel: z.string().max(200), address: z.string().max(1000) });

/** The signal that begins a conversation fixes it. A later one may leave it out. */
const assistant = idSchema.optional();

/** Set when an end user acts, who must then be the conversation's owner. `null` is a guest. */
const actingUser = idSchema.nullable().optional();

/** A stored attachment. Its bytes never travel through Temporal. */
export const attachmentSchema = z.strictObject({
  id: idSchema,
  name: z.string().max(255),
  mediaType: z.string().max(255),
});

export const modelOptionsSchema = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  seed: z.number().int().optional(),
  toolChoice: z.enum(['auto', 'none', 'required']).optional(),
  reasoningEffort: z.string().optional(),
  /** Tools that the provider runs itself, in its own form, such as `{ type: 'web_search' }`. */
  hostedTools: z.array(z.looseObject({ type: z.string() })).optional(),
});

export const messageSchema = envelope.extend({
  text,
  userId: idSchema.optional(),
  assistant,
  context: object
    .refine(
      (context) => within(MAX_CONTEXT_BYTES)(JSON.stringify(context)),
      `must be at most ${MAX_CONTEXT_BYTES} bytes`,
    )
    .optional(),
  timeZone: timeZoneSchema.optional(),
  replyTo: replyTo.optional(),
  attachments: z.array(attachmentSchema).max(20).optional(),
  tool: z.strictObject({ name: z.string(), args: object.optional(), strict: z.boolean().optional() }).optional(),
  outputSchema: object.optional(),
  instructions: text.optional(),
  /** Earlier talk that the sender kept. It seeds a conversation with no turns yet, and is never consent. */
  history: z.array(z.strictObject({ role: z.enum(['user', 'assistant']), text })).optional(),
  model: modelOptionsSchema.optional(),
  /** The `messageId` of the last reply that the sender saw. The message approves nothing unless that is the latest. */
  seen: idSchema.optional(),
  steer: z.boolean().optional(),
  headless: z.boolean().optional(),
});

const decisionSchema = envelope.extend({
  callId: idSchema,
  decision: z.enum(['approve', 'deny']),
  userId: actingUser,
  by: idSchema.optional(),
  args: object.optional(),
  /** The model is told it, so it may reach the user. */
  reason: z.string().max(2000).optional(),
  /** For staff alone. It is kept with the call. */
  note: z.string().max(2000).optional(),
  remember: z.boolean().optional(),
});

export const resultSchema = envelope.extend({
  callId: idSchema,
  result: z.unknown().optional(),
  /** Why the call failed, in place of a `result`. */
  error: z.union([z.string(), object]).optional(),
  userId: actingUser,
});
const notifySchema = envelope.extend({
  text,
  author: idSchema.optional(),
  /** The owner. Only with it may a notice begin a conversation. */
  userId: idSchema.optional(),
  assistant,
  replyTo: replyTo.optional(),
  /** When to deliver it. Until then the same `id` replaces it, and with an empty `text` removes it. */
  at: z
    .string()
    // RFC 3339 allows a space for the T, and both letters in lower case.
    .overwrite((time) => time.trim().toUpperCase().replace(' ', 'T'))
    .check(z.iso.datetime({ offset: true, error: 'must be a time with its zone, such as 2027-03-05T14:30:00Z' }))
    .optional(),
  /** Written by Errand's client, which moves the `id` of a timed notice here and gives the signal one of its own. */
  noticeId: idSchema.optional(),
});
const handoverSchema = envelope.extend({ to: z.enum(['human', 'assistant']), by: idSchema.optional() });
const cancelSchema = envelope.extend({ only: z.literal('turn').optional(), userId: actingUser });
const settleSchema = envelope.extend({
  callId: idSchema,
  status: z.enum(['ok', 'failed']),
  by: idSchema.optional(),
});
const acknowledgeSchema = envelope.extend({
  /** Of the `error` reply that was seen. Without it, a newer error is marked as seen too. */
  messageId: idSchema.optional(),
  by: idSchema.optional(),
});

export const signalSchemas = {
  message: messageSchema,
  decision: decisionSchema,
  result: resultSchema.refine(({ result, error }) => error === undefined || (result ?? undefined) === undefined, {
    path: ['error'],
    error: 'cannot stand beside `result`',
  }),
  notify: notifySchema,
  handover: handoverSchema,
  cancel: cancelSchema,
  settle: settleSchema,
  acknowledge: acknowledgeSchema,
} satisfies Record<SignalName, z.ZodType>;

export type Payload<Name extends SignalName> = z.infer<(typeof signalSchemas)[Name]>;
export type Message = Payload<'message'>;
export type Decision = Payload<'decision'>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type ModelOptions = z.infer<typeof modelOptionsSchema>;

/** What begins a turn: a valid signal, or the workflow's own timer. */
export type Input =
  | { [Name in SignalName]: { name: Name; payload: Payload<Name> } }[SignalName]
  | { name: 'expire'; payload: Record<string, never> };
