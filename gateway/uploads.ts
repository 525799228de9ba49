import { z } from 'zod';
import type { Upload } from '../client/client.js';
import { attachmentSchema } from '../protocol/signals.js';
import { Problem } from './problem.js';

export const fileSchema = attachmentSchema
  .omit({ id: true })
  .partial()
  .extend({ data: z.string().describe('Base64, or a base64 data URL, which also gives the media type.') });

/** Takes no other kind of URL: fetching one would let a caller aim the gateway at any address. */
export function uploadOf({ name = 'attachment', mediaType, data }: z.infer<typeof fileSchema>): Upload {
  const [prefix = '', declared] = data.match(/^data:([^;,]{0,255})[^,]{0,255};base64,/) ?? [];
  const base64 = data.slice(prefix.length);
  if (/[^\w+/=\s-]|=\s*[^=\s]/.test(base64)) {
    throw new Problem('malformed', `The file "${name}" must be given in base64 or as a base64 data URL.`);
  }
  const type = mediaType || declared;
  if (!type) throw new Problem('malformed', `The file "${name}" needs a mediaType.`);
  return { name, mediaType: type, bytes: Buffer.from(base64, 'base64') };
}
