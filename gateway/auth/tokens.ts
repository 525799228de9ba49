// Session tokens. Their secrets derive from the keys, so every gateway accepts them and none keeps a list.
import { createHmac, scryptSync } from 'node:crypto';
import { CompactEncrypt, compactDecrypt, decodeProtectedHeader, errors, jwtVerify, SignJWT } from 'jose';
import { canonical } from '../../protocol/canonical.js';
import type { Args } from '../../protocol/reply.js';
import type { Keys } from './keys.js';

/** One user in one conversation. Every field but `conversationId` goes with each of their messages. */
export interface UserSession {
  kind: 'user';
  conversationId: string;
  userId: string;
  assistant?: string;
  context?: Args;
}

export type Session = UserSession | { kind: 'staff'; name: string };

/** `expiresAt` is in epoch milliseconds. */
export type OpenSession = Session & { expiresAt: number };

const TYPE = 'errand-session+jwt';
const ISSUER = 'errand';

export type Tokens = ReturnType<typeof createTokens>;

export function createTokens({ api, operator }: Keys) {
  // Where a key is not set, any local caller has its powers, and a token needs no secret. The exception is a gateway
  // with an API key alone: it has no operator, so it must accept no staff token.
  const keys = { user: api ?? '', staff: operator ?? (api ? undefined : '') };
  const secrets = new Map<string, Buffer>();

  /** A slow hash, because every customer holds a token against which guesses at the key could be tried. */
  function secretOf(kind: string | undefined, use: 'sign' | 'seal' | 'name') {
    const key = kind === 'user' || kind === 'staff' ? keys[kind] : undefined;
    if (key === undefined) throw new errors.JWKSNoMatchingKey();
    const salt = `${TYPE} ${kind} ${use}`;
    const secret = secrets.get(salt) ?? scryptSync(key, salt, 32);
    secrets.set(salt, secret);
    return secret;
  }

  return {
    /** The same on every gateway for the same request. Keyed, since a card in it could be guessed from a plain hash. */
    idOf: (request: unknown) =>
      createHmac('sha256', secretOf('user', 'name')).update(canonical(request)).digest('hex').slice(0, 32),

    /** The session is encrypted inside the token, since its `context` may hold what the user must not read. */
    async issue(session: Session, ttlMs: number) {
      const expires = Math.ceil((Date.now() + ttlMs) / 1000);
      const sealed = await new CompactEncrypt(Buffer.from(JSON.stringify(session)))
        .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
        .encrypt(secretOf(session.kind, 'seal'));
      const token = await new SignJWT({ sealed })
        .setProtectedHeader({ alg: 'HS256', typ: TYPE, kid: session.kind })
        .setIssuer(ISSUER)
        .setExpirationTime(expires)
        .sign(secretOf(session.kind, 'sign'));
      return { token, expiresAt: expires * 1000 };
    },

    async verify(token: string): Promise<OpenSession | 'expired' | 'invalid'> {
      try {
        const { payload, protectedHeader } = await jwtVerify<{ sealed: string; exp: number }>(
          token,
          ({ kid }) => secretOf(kid, 'sign'),
          { algorithms: ['HS256'], issuer: ISSUER, requiredClaims: ['exp'] },
        );
        const { plaintext } = await compactDecrypt(payload.sealed, secretOf(protectedHeader.kid, 'seal'));
        const session: Session = JSON.parse(Buffer.from(plaintext).toString());
        // Otherwise whoever has the API key could sign a staff member's session with the users' secret.
        return session.kind === protectedHeader.kid ? { ...session, expiresAt: payload.exp * 1000 } : 'invalid';
      } catch (error) {
        if (!(error instanceof errors.JOSEError)) throw error;
        return error instanceof errors.JWTExpired ? 'expired' : 'invalid';
      }
    },
  };
}

/** Whether this claims to be one of Errand's tokens. A gateway with no key ignores any other, such as a proxy's own. */
export function isSessionToken(bearer: string): boolean {
  try {
    return decodeProtectedHeader(bearer).typ === TYPE;
  } catch {
    return false;
  }
}
