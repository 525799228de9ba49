// Pushes to one channel: each is signed, and tried again until it is taken or too old.
import { Webhook } from 'standardwebhooks';
import type { Channel } from '../../protocol/config/delivery.js';
import type { Outbox, Push } from '../../store/store.js';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { retryAfterMsOf } from '../../support/retry-after.js';
import { serveDue } from '../leases.js';

/** For each channel and worker, so that a channel that hangs holds up no other. */
const AT_ONCE = 32;
const LEASE_MARGIN_MS = 5000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 300_000;

interface ChannelOptions {
  name: string;
  channel: Channel;
  /** The channel that is told when a push begins to fail. */
  alertTo?: string;
  outbox: Outbox;
  signal: AbortSignal;
}

/** Pushes a channel's replies until `signal` aborts. */
export const serveChannel = ({ name, channel, alertTo, outbox, signal }: ChannelOptions) =>
  serveDue({
    atOnce: AT_ONCE,
    watch: (wake) => outbox.watch(name, wake),
    nextDue: () => outbox.nextDue(name),
    take: (limit) => outbox.take(name, { limit, leaseMs: channel.timeout + LEASE_MARGIN_MS }),
    handle: (push) => deliver(push, { channel, alertTo, outbox }),
    warn: (error) => log.warn({ channel: name, error: messageOf(error) }, 'Could not use the outbox'),
    signal,
  });

async function deliver(
  push: Push & { body: string },
  { channel, alertTo, outbox }: Omit<ChannelOptions, 'name' | 'signal'>,
): Promise<void> {
  const failure = await sendPush(push, channel);
  if (!failure) return outbox.delivered(push);

  if (alertTo !== undefined && alertTo !== push.channel && push.error === undefined) await outbox.alert(push, alertTo);

  const { error, retryAfterMs = 0 } = failure;
  const { assistant, conversationId, attempts } = push;
  const facts = { assistant, channel: push.channel, conversationId, attempts, error };
  if (Date.now() - push.at >= channel.giveUpAfter) {
    log.error(facts, 'Abandoned a push');
    return outbox.abandon({ ...push, error });
  }
  log.warn(facts, 'A push failed and will be tried again');
  // The jitter spreads the retries of an outage, so that they do not all meet the channel as it comes back.
  const backoff = FIRST_RETRY_MS * 2 ** (push.attempts - 1) * (1 + Math.random() / 4);
  await outbox.postpone({ ...push, error }, Math.min(LONGEST_RETRY_MS, Math.max(backoff, retryAfterMs)));
}

/** One attempt. Gives nothing on success; an `error` names no URL, which may hold a token. */
async function sendPush(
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
