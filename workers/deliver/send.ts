import { Webhook } from 'standardwebhooks';
import type { Channel } from '../../protocol/config/delivery.js';
import { retryAfterMsOf } from '../../support/retry-after.js';

/** One attempt. Gives nothing on success; an `error` names no URL, which may hold a token. */
export async function sendPush(
  { id, body }: { id: string; body: string },
  { url, secret, timeout }: Channel,
): Promise<{ error: string; retryAfterMs?: number } | undefined> {
  const now = new Date();
  const signal = AbortSignal.timeout(timeout);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': new Webhook(secret).sign(id, now, body),
      },
      body,
      redirect: 'manual',
      signal,
    });
    await response.body?.cancel();
    if (response.ok) return undefined;
    return { error: `HTTP ${response.status}`, retryAfterMs: retryAfterMsOf(response.headers.get('retry-after')) };
  } catch (error) {
    if (signal.aborted) return { error: `no answer in ${timeout} ms` };
    return { error: (error as { cause?: { code?: string } }).cause?.code ?? 'no connection' };
  }
}
