// Turns stored attachments into what a model can read. Every attachment gives at least one part.
import { isUtf8 } from 'node:buffer';
import { LRUCache } from 'lru-cache';
import type { Attachment } from '../../protocol/signals.js';
import type { Store } from '../../store/store.js';
import { sniffMediaType } from '../../support/media-type.js';
import { type Accepts, type AttachmentPart, imagePart, textPart, unusable } from '../models/attachment-parts.js';

/** Every later request of a conversation asks for its attachments again. */
const converted = new LRUCache<string, AttachmentPart[]>({
  maxSize: 128 * 1024 * 1024,
  sizeCalculation: (parts) => parts.reduce((size, part) => size + ('text' in part ? part.text : part.base64).length, 1),
  ttl: 30 * 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

interface Request {
  store: Store;
  conversationId: string;
  attachments: Attachment[];
  accepts: Accepts;
}

export async function loadAttachments(request: Request): Promise<AttachmentPart[]> {
  const parts = await Promise.all(request.attachments.map((attachment) => load(attachment, request)));
  return parts.flat();
}

async function load({ id, name }: Attachment, { store, conversationId, accepts }: Request): Promise<AttachmentPart[]> {
  const key = JSON.stringify([store.id, conversationId, id, name, accepts.images, accepts.pdf]);
  const known = converted.get(key);
  if (known) return known;

  const bytes = await store.attachments.get(conversationId, id);
  if (!bytes) return [unusable(name, 'it was not stored with this conversation')];
  const parts = await convert(name, Buffer.from(bytes), accepts);
  converted.set(key, parts);
  return parts;
}

async function convert(name: string, bytes: Buffer, accepts: Accepts): Promise<AttachmentPart[]> {
  if (bytes.length === 0) return [unusable(name, 'it is empty')];
  const mediaType = sniffMediaType(bytes);
  if (mediaType === 'application/pdf') return (await import('./pdf.js')).pdfParts({ name, bytes, accepts });
  if (mediaType) return [accepts.images ? imagePart(mediaType, bytes) : unusable(name, 'this model cannot see images')];
  if (isUtf8(bytes) && !bytes.includes(0)) return [textPart(name, new TextDecoder().decode(bytes))];
  return [unusable(name, 'it is not UTF-8 text, a PDF, or a PNG, JPEG, GIF or WebP image')];
}
