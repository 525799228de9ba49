/** Whether content of this media type is never text. */
export const isBinaryType = (mediaType: string) =>
  /^(image|audio|video|font)\/|^application\/(octet-stream|pdf|msword|vnd\.(ms-|openxmlformats|oasis)|[\w.+-]*(zip|-tar)\b)/i.test(
    mediaType,
  );

/** How each kind of file begins. */
const SIGNATURES = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'application/pdf': /^\s*%PDF-/,
};

/** The media type of an image or a PDF, by its first bytes, since senders mislabel files. */
export function sniffMediaType(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 16)).toString('latin1');
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}
