import { isObject, objectOf, own, toJson, toText } from '../../../support/json.js';
import { itemsOf, objectSchemaOf } from '../../language/schema/shape.js';
import { type Body, FORM, isJsonType, MULTIPART } from './route.js';
import { pairsOf } from './styles.js';

interface Encoded {
  contentType: string;
  content: string | Uint8Array;
}

export async function encodeBody(body: Body, payload: unknown): Promise<Encoded> {
  const { mediaType } = body;
  if (isJsonType(mediaType)) {
    return { contentType: mediaType.includes('*') ? 'application/json' : mediaType, content: toJson(payload) };
  }
  const fields = Object.entries(objectOf(payload)).filter(([, value]) => value !== null);
  if (mediaType.startsWith(MULTIPART)) return encodeMultipart(body, fields);
  if (!mediaType.startsWith(FORM) || !isObject(payload)) return { contentType: mediaType, content: toText(payload) };

  const pairs = fields.flatMap(([name, value]) => {
    const usual = { style: isObject(value) ? 'json' : 'form', explode: true };
    return pairsOf({ name, ...(own(body.styles, name) ?? usual) }, value);
  });
  return { contentType: mediaType, content: pairs.join('&') };
}

async function encodeMultipart({ schema }: Body, fields: [string, unknown][]): Promise<Encoded> {
  const form = new FormData();
  for (const [name, value] of fields) {
    const property = own(objectSchemaOf(schema)?.properties, name) ?? {};
    const isFile = (itemsOf(property) ?? property).format === 'binary';
    for (const part of Array.isArray(value) ? value : [value]) {
      if (isFile) form.append(name, new Blob([toText(part)]), name);
      // With no file name, the part is a plain field that has a type.
      else if (isObject(part)) form.append(name, new Blob([toJson(part)], { type: 'application/json' }), '');
      else form.append(name, toText(part));
    }
  }
  const encoded = new Response(form);
  return {
    contentType: encoded.headers.get('content-type') ?? MULTIPART,
    content: new Uint8Array(await encoded.arrayBuffer()),
  };
}
