// Who a request comes from. This is settled here, once, and no route reads a credential again.
import type { HonoRequest } from 'hono';
import { auth as basicOf } from 'hono/utils/basic-auth';
import { isKey, type Keys } from './keys.js';
import { isSessionToken, type OpenSession, type Tokens } from './tokens.js';

export type Caller =
  | OpenSession
  | { kind: 'backend' }
  /** `keyless` on a gateway that has no keys, where whoever is on the machine is the operator. */
  | { kind: 'operator'; keyless?: true }
  | { kind: 'nobody'; why: keyof typeof WHY_NOBODY };

export const WHY_NOBODY = {
  missing: 'Send the API key, or a session token, in the header "Authorization: Bearer <key>".',
  expired: 'The session has expired. Ask for a new one.',
  invalid: "The session token was not made with this gateway's keys.",
};

export async function callerOf(request: HonoRequest, keys: Keys, tokens: Tokens): Promise<Caller> {
  const bearer = request.header('authorization')?.match(/^Bearer +(.+)$/i)?.[1];
  // Temporal's UI cannot be given a key, so its browser sends one as a login's password. A browser adds that to the
  // requests of any page, so it counts for the codec alone.
  const password = request.path.startsWith('/codec/') ? basicOf(request.raw)?.password : undefined;
  if (isKey(bearer ?? password, keys.operator)) return { kind: 'operator' };
  if (isKey(bearer, keys.api)) return { kind: 'backend' };
  if (bearer && isSessionToken(bearer)) {
    const session = await tokens.verify(bearer);
    return typeof session === 'string' ? { kind: 'nobody', why: session } : session;
  }
  if (keys.api) return { kind: 'nobody', why: 'missing' };
  return keys.operator ? { kind: 'backend' } : { kind: 'operator', keyless: true };
}
