// Puts the conversation's attachments in place of their names, as a call is about to be sent.
import type { CallContext, Schema } from '../../protocol/tool.js';
import { fileNamesIn, withFiles } from '../language/schema/files.js';
import { Failure } from './failure.js';

export class Upload extends File {
  readonly content: Buffer;

  constructor({ name, mediaType, bytes }: { name: string; mediaType: string; bytes: Uint8Array }) {
    const content = Buffer.from(bytes);
    super([content], name, { type: mediaType });
    this.content = content;
  }

  /** JSON has no bytes, and base64 is how it usually carries them. */
  toJSON(): string {
    return this.content.toString('base64');
  }
}

export async function withUploads(schema: Schema, args: unknown, context: CallContext): Promise<unknown> {
  const uploads = new Map<string, Upload>();
  for (const { name, mayBeText } of fileNamesIn(schema, args)) {
    const attachment = await context.attachment(name);
    if (attachment) uploads.set(name, new Upload(attachment));
    else if (!mayBeText) throw new Failure('invalid', `The conversation has no attachment named "${name}".`);
  }
  return uploads.size > 0 ? withFiles(schema, args, uploads) : args;
}
