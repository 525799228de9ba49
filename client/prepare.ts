// Turns what a caller gave into a valid signal with an id, or refuses it.

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { MAX_INBOX_BYTES, MAX_UPLOAD_BYTES, type SignalName } from '../protocol/names.js';
import { attachmentSchema, type Input, idSchema, messageSchema, signalSchemas } from '../protocol/signals.js';
import { editsNotice } from '../protocol/steps.js';
import { hashOf } from '../support/hash.js';
import { faultsIn, NAMING_FIELDS } from '../support/payload-faults.js';
import type { Signal, Upload } from './client.js';
import { RefusedError } from './errors.js';

/** Fields whose only custom rule is their size. */
const SIZED_FIELDS = new Set<unknown>(['text', 'instructions', 'context', 'history']);
/** Signals about one call. The same content means the same act, so a repeat needs no id to be recognised. */
const ABOUT_A_CALL = new Set<SignalName>(['decision', 'result', 'settle']);

const conversationSchema = z.object({ conversationId: idSchema });
const uploadSchema = attachmentSchema.omit({ id: true }).extend({ bytes: z.instanceof(Uint8Array) });
const outgoingMessageSchema = messageSchema.extend({
  attachments: z
    .array(z.union([uploadSchema, attachmentSchema]))
    .max(20)
    .optional(),
  outputSchema: z.preprocess(
    (schema) => (schema instanceof z.ZodType ? z.toJSONSchema(schema, { io: 'input' }) : schema),
    messageSchema.shape.outputSchema,
  ),
});

export interface Prepared {
  messageId: string;
  /** The caller chose the id, so this may be a repeat. */
  hasOwnId: boolean;
  /** Without its stamp and attachments. */
  input: Exclude<Input, { name: 'expire' }>;
  files: NonNullable<z.infer<typeof outgoingMessageSchema>['attachments']>;
  bytes: number;
  /** Its private values are marks already. */
  isMarked?: true;
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown): T {
  const { success, data, error } = schema.safeParse(value, NAMING_FIELDS);
  if (success) return data;
  const tooLarge = error.issues.some(({ code, path }) => code === 'custom' && SIZED_FIELDS.has(path[0]));
  throw new RefusedError({ code: tooLarge ? 'too_large' : 'malformed', detail: faultsIn(error) });
}

export const checkConversationId = (conversationId: string) => parseOrRefuse(conversationSchema, { conversationId });

export function prepare({ name, payload: given }: Signal): Prepared {
  const schema = name === 'message' ? outgoingMessageSchema : signalSchemas[name];
  // A stamp vouches for when a "yes" was sent, so a caller's own is dropped.
  const { stamp, attachments = [], ...payload } = parseOrRefuse<Envelope>(schema, given);
  // The id of a timed notice names the notice, and must not make the signal that replaces it a duplicate.
  const notice = editsNotice(name, payload) ? { noticeId: payload.id ?? randomUUID() } : undefined;
  const id = notice ? undefined : payload.id;
  const messageId = id ?? (ABOUT_A_CALL.has(name) ? hashOf([name, payload]) : randomUUID());

  const bytes = Buffer.byteLength(JSON.stringify(payload));
  checkSize(`The ${name}`, bytes, MAX_INBOX_BYTES);
  const uploaded = attachments.reduce((sum, file) => sum + (isUpload(file) ? file.bytes.length : 0), 0);
  checkSize('The upload', uploaded, MAX_UPLOAD_BYTES);

  const input = { name, payload: { ...payload, ...notice, id: messageId } } as Prepared['input'];
  return { messageId, hasOwnId: id !== undefined, input, files: attachments, bytes };
}

type Envelope = { id?: string; stamp?: unknown; attachments?: Prepared['files'] };

export const isUpload = (file: object): file is Upload => 'bytes' in file;

function checkSize(what: string, bytes: number, limit: number) {
  if (bytes > limit) {
    throw new RefusedError({ code: 'too_large', detail: `${what} has ${bytes} bytes. The limit is ${limit}.` });
  }
}
