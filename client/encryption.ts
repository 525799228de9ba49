// Encrypts what Temporal keeps. A payload is sealed in its protobuf form.
import { createRequire } from 'node:module';
import type { DataConverter, Payload, PayloadCodec } from '@temporalio/common';
import { createCipher } from '../support/cipher.js';

const ENCODING = 'binary/encrypted';
const KEY_ID = 'encryption-key-id';

const require = createRequire(import.meta.url);

/** Covers failures too, whose messages and stacks Temporal would otherwise keep as plain text. */
export const encryptingConverter = (keyList: string): DataConverter => ({
  payloadCodecs: [encryptionCodec(keyList)],
  // Temporal loads this file by its path, so it must be the built one.
  failureConverterPath: require.resolve('#root/dist/client/failure-converter.js'),
});

/** `keyList` is comma-separated. The first key encrypts, and any of them decrypts. */
export function encryptionCodec(keyList: string): PayloadCodec & { keyIds: string[] } {
  const cipher = createCipher(keyList);
  const proto: typeof import('@temporalio/proto') = require('@temporalio/proto');
  const wire = proto.temporal.api.common.v1.Payload;
  const metadata = { encoding: Buffer.from(ENCODING), [KEY_ID]: Buffer.from(cipher.keyId) };

  const encrypt = (payload: Payload): Payload => ({ metadata, data: cipher.seal(wire.encode(payload).finish()) });

  // A sender with no Errand code may have no codec either.
  const decrypt = (payload: Payload): Payload =>
    isEncrypted(payload)
      ? wire.decode(cipher.open(metadataOf(payload, KEY_ID), payload.data ?? new Uint8Array()))
      : payload;

  return {
    keyIds: cipher.keyIds,
    encode: async (payloads) => payloads.map(encrypt),
    decode: async (payloads) => payloads.map(decrypt),
  };
}

const metadataOf = ({ metadata }: Payload, name: string) => Buffer.from(metadata?.[name] ?? []).toString();

export const isEncrypted = (payload: Payload) => metadataOf(payload, 'encoding') === ENCODING;
