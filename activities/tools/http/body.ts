import { isObject, type JsonObject, objectOf, own, toJson, toText } from '../../../support/json.js';
import { Upload } from '../uploads.js';
import { type Body, type Field, FORM, isJsonType, MULTIPART } from './route.js';
import { pairsOf } from './styles.js';

interface Encoded {
  contentType: string;
  content: string | Uint8Array;
}

const isUpload = (value: unknown) => value instanceof Upload;

export async function encodeBody(body: Body, payload: unknown): Promise<Encoded> {
  // Text is always sent as UTF-8, so the label must not name another charset.
  const mediaType = body.mediaType.replace(/(?<=charset\s*=\s*)(?!"?utf-8)[^;\s]+/i, 'utf-8');
  if (isUpload(payload)) {
    const contentType = body.mediaType.includes('*') ? payload.type || 'application/octet-stream' : body.mediaType;
    return { contentType, content: payload.content };
  }
  const hasFile = Object.values(objectOf(payload)).flat().some(isUpload);
  if (mediaType.startsWith(MULTIPART) || (hasFile && body.offersMultipart)) return encodeMultipart(objectOf(payload));
  if (isJsonType(mediaType)) {
    return { contentType: mediaType.includes('*') ? 'application/json' : mediaType, content: toJson(payload) };
  }
  if (!mediaType.startsWith(FORM) || !isObject(payload)) return { contentType: mediaType, content: toText(payload) };
  return { contentType: mediaType, content: formPairsOf(payload, body.styles).join('&') };
}

/** The parts of a query that is one value. */
export function wholeQueryOf({ mediaType, styles }: NonNullable<Field['whole']>, value: unknown): string[] {
  if (mediaType.startsWith(FORM) && isObject(value)) return formPairsOf(value, styles);
  return [encodeURIComponent(isJsonType(mediaType) ? toJson(value) : toText(value))].filter(Boolean);
}

function formPairsOf(form: JsonObject, styles: Body['styles']): string[] {
  return Object.entries(form).flatMap(([name, value]) => {
    if (isUpload(value)) return `${encodeURIComponent(name)}=${value.content.toString('hex').replace(/../g, '%$&')}`;
    const styled = own(styles, name) ?? { style: isObject(value) ? 'json' : 'form', explode: true };
    return pairsOf({ name, ...styled }, styled.style === 'json' ? value : withBlanks(value));
  });
}

/** A form has no `null`. An empty value is how it removes one. */
function withBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withBlanks);
  if (!isObject(value)) return value ?? '';
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, withBlanks(child)]));
}

async function encodeMultipart(payload: JsonObject): Promise<Encoded> {
  const form = new FormData();
  for (const [name, value] of Object.entries(payload)) {
    for (const part of Array.isArray(value) ? value : [value]) {
      if (isUpload(part)) form.append(name, part, part.name);
      // With no file name, the part is a plain field that has a type.
      else if (isObject(part)) form.append(name, new Blob([toJson(part)], { type: 'application/json' }), '');
      else form.append(name, toText(part ?? ''));
    }
  }
  const encoded = new Response(form);
  return {
    contentType: encoded.headers.get('content-type') ?? MULTIPART,
    content: new Uint8Array(await encoded.arrayBuffer()),
  };
}
