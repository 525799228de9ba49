// Turns a response's body into text that a model or a template can use.
import { isUtf8 } from 'node:buffer';
import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { MAX_RESULT_BYTES, tooLarge } from '../failure.js';
import { type HttpResponse, headerOf } from './exchange.js';

const TEXT_TYPE = /^text\/|json|xml\b(?!formats)|yaml|javascript|urlencoded/;
const BINARY_TYPE = /^(image|audio|video|font)\/|pdf|zip/;
const PAGE = /^\s*<(!doctype html|html)\b/i;
const PASSWORD_FIELD = /<input\b[^<>]*\btype\s*=\s*["']?password/i;
const SIGN_IN_TITLE = /<(?:title|h1|h2|body)\b[^<>]*>[^<]{0,40}?\b(?:sign|log)[ -]?(?:in|on)\b/i;
/** A page with more text than this has content of its own, and its sign-in form is only a part of it. */
const MAX_SIGN_IN_LENGTH = 2000;

export interface Content {
  text: string;
  /** It was HTML, and `text` holds its words. */
  isPage?: boolean;
  /** The page does little but ask its reader to sign in. */
  isSignIn?: boolean;
}

export const readBody = async (response: HttpResponse) => (await readContent(response)).text;

export async function readContent(response: HttpResponse): Promise<Content> {
  const bytes = await decompressed(await readBytes(response), headerOf(response, 'content-encoding'));
  if (bytes.length === 0) return { text: '' };
  const contentType = headerOf(response, 'content-type').toLowerCase();
  const mediaType = contentType.split(';')[0]?.trim() ?? '';
  const charset = /charset\s*=\s*["']?([\w-]+)/.exec(contentType)?.[1];
  if (!isText(bytes, mediaType, charset)) return { text: describeBinary(mediaType, bytes.length) };
  // Unless it streams, Node 20 reads windows-1252 as Latin-1, which has no €.
  const text = decoderFor(charset).decode(bytes, { stream: true });
  const isPage = mediaType.includes('html')
    ? text.trimStart().startsWith('<')
    : (!mediaType || mediaType.includes('json')) && PAGE.test(text);
  if (!isPage) return { text };
  const words = await textOfHtml(text);
  const isSignIn = words.length <= MAX_SIGN_IN_LENGTH && (PASSWORD_FIELD.test(text) || SIGN_IN_TITLE.test(text));
  return { text: words, isPage, isSignIn };
}

function isText(bytes: Buffer, mediaType: string, charset: string | undefined): boolean {
  if (TEXT_TYPE.test(mediaType)) return true;
  if (BINARY_TYPE.test(mediaType)) return false;
  // Some servers add a charset to every type, so the bytes must agree with it. Only UTF-16 text has zero bytes.
  if (charset?.startsWith('utf-16')) return true;
  return !bytes.includes(0) && (isUtf8(bytes) || decoderFor(charset).encoding !== 'utf-8');
}

export const describeBinary = (mediaType: string, bytes: number) =>
  JSON.stringify({ binary: true, mediaType: mediaType || 'application/octet-stream', bytes });

async function readBytes(response: HttpResponse): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response.body) {
    size += chunk.length;
    if (size > MAX_RESULT_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Errand does not ask for compression, but some servers compress regardless, and say so even of an empty body. */
async function decompressed(bytes: Buffer, encoding: string): Promise<Buffer> {
  if (bytes.length === 0 || !/gzip|deflate|br/.test(encoding)) return bytes;
  const expand = encoding === 'br' ? promisify(brotliDecompress) : promisify(unzip);
  return expand(bytes, { maxOutputLength: MAX_RESULT_BYTES }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : error;
  });
}

function decoderFor(charset: string | undefined) {
  try {
    return new TextDecoder(charset);
  } catch {
    return new TextDecoder();
  }
}

/** The words of a page, such as a proxy's error page. */
async function textOfHtml(html: string): Promise<string> {
  const { decodeHTML } = await import('entities/decode');
  const words = html.replace(/<(script|style)\b[\s\S]*?(?:<\/\1>|$)|<!--[\s\S]*?(?:-->|$)|<[^<>]*>/gi, ' ');
  return decodeHTML(words).replace(/\s+/g, ' ').trim();
}
