// Encrypts what Temporal keeps. A payload becomes nonce, ciphertext and tag of its protobuf form, under AES-256-GCM.
import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { createRequire } from 'node:module';
import type { DataConverter, Payload, PayloadCodec } from '@temporalio/common';
import { UsageError } from '../support/errors.js';

const CIPHER = 'aes-256-gcm';
const ENCODING = 'binary/encrypted';
const KEY_ID = 'encryption-key-id';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const require = createRequire(import.meta.url);

/** Covers failures too, whose messages and stacks Temporal would otherwise keep as plain text. */
export const encryptingConverter = (keyList: string): DataConverter => ({
  payloadCodecs: [encryptionCodec(keyList)],
  // Temporal loads this file by its path, so it must be the built one.
  failureConverterPath: require.resolve('#root/dist/client/failure-converter.js'),
});

/** `keyList` is comma-separated. The first key encrypts, and any of them decrypts. */
export function encryptionCodec(keyList: string): PayloadCodec {
  const [first = '', ...older] = keyList.split(',');
  const current = parseKey(first);
  const keys = [current, ...older.map(parseKey)];
  const proto: typeof import('@temporalio/proto') = require('@temporalio/proto');
  const wire = proto.temporal.api.common.v1.Payload;
  const metadata = { encoding: Buffer.from(ENCODING), [KEY_ID]: Buffer.from(current.id) };

  function encrypt(payload: Payload): Payload {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, current.secret, nonce);
    const sealed = [nonce, cipher.update(wire.encode(payload).finish()), cipher.final(), cipher.getAuthTag()];
    return { metadata, data: Buffer.concat(sealed) };
  }

  function decrypt(payload: Payload): Payload {
    // A sender with no Errand code may have no codec either.
    if (!isEncrypted(payload)) return payload;
    const id = metadataOf(payload, KEY_ID);
    const key = keys.find((key) => key.id === id);
    if (!key) throw new UsageError(`A payload is encrypted with key ${id}. Add that key to ERRAND_ENCRYPTION_KEY.`);
    try {
      const data = payload.data ?? new Uint8Array();
      const decipher = createDecipheriv(CIPHER, key.secret, data.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAuthTag(data.subarray(-TAG_BYTES));
      return wire.decode(Buffer.concat([decipher.update(data.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]));
    } catch (cause) {
      throw new UsageError(`A payload encrypted with key ${id} has been damaged.`, { cause });
    }
  }

  return { encode: async (payloads) => payloads.map(encrypt), decode: async (payloads) => payloads.map(decrypt) };
}

const metadataOf = ({ metadata }: Payload, name: string) => Buffer.from(metadata?.[name] ?? []).toString();

export const isEncrypted = (payload: Payload) => metadataOf(payload, 'encoding') === ENCODING;

function parseKey(text: string) {
  if (!/^[\w+/-]{43}=?$/.test(text.trim())) {
    throw new UsageError('Each key in ERRAND_ENCRYPTION_KEY must be 32 bytes in base64: `openssl rand -base64 32`.');
  }
  const secret = Buffer.from(text, 'base64');
  return { secret, id: hash('sha256', secret).slice(0, 8) };
}
