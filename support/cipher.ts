// AES-256-GCM under the keys of ERRAND_ENCRYPTION_KEY. What is sealed becomes nonce, ciphertext and tag.
import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes } from 'node:crypto';
import { UsageError } from './errors.js';

const ALGORITHM = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export type Cipher = ReturnType<typeof createCipher>;

/** `keyList` is comma-separated. The first key encrypts, and any of them decrypts. */
export function createCipher(keyList: string) {
  const [first = '', ...older] = keyList.split(',');
  const current = parseKey(first);
  const keys = [current, ...older.map(parseKey)];

  return {
    /** Names the key that `seal` uses. */
    keyId: current.id,
    keyIds: keys.map(({ id }) => id),

    /** A keyed hash of a short text under each key, the current one first. */
    digestsOf: (text: string) =>
      keys.map(({ secret }) => Buffer.from(hkdfSync('sha256', secret, '', text, 16)).toString('hex')),

    seal(plain: Uint8Array): Buffer {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(ALGORITHM, current.secret, nonce);
      return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
    },

    open(keyId: string, sealed: Uint8Array): Buffer {
      const key = keys.find(({ id }) => id === keyId);
      if (!key) throw lackingKey(keyId);
      try {
        const nonce = sealed.subarray(0, NONCE_BYTES);
        const decipher = createDecipheriv(ALGORITHM, key.secret, nonce, { authTagLength: TAG_BYTES });
        decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
        return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      } catch (cause) {
        throw new UsageError(`A payload encrypted with key ${keyId} has been damaged.`, { cause });
      }
    },
  };
}

export const lackingKey = (keyId: string) =>
  new UsageError(`A payload is encrypted with key ${keyId}. Add that key to ERRAND_ENCRYPTION_KEY.`);

function parseKey(text: string) {
  if (!/^[\w+/-]{43}=?$/.test(text.trim())) {
    throw new UsageError('Each key in ERRAND_ENCRYPTION_KEY must be 32 bytes in base64: `openssl rand -base64 32`.');
  }
  const secret = Buffer.from(text, 'base64');
  return { secret, id: hash('sha256', secret).slice(0, 8) };
}
