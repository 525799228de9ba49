import type { Channel } from '../../protocol/config/delivery.js';
import type { Outbox, Push } from '../../store/store.js';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { sendPush } from './send.js';

/** For each channel and worker, so that a channel that hangs holds up no other. */
const AT_ONCE = 32;
const LEASE_MARGIN_MS = 5000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 300_000;
/** How long the loop sleeps after the store has failed. */
const STORE_RETRY_MS = 1000;

interface ChannelOptions {
  name: string;
  channel: Channel;
  outbox: Outbox;
  signal: AbortSignal;
}

/** Pushes a channel's replies until `signal` aborts. It sleeps until the store wakes it or a retry is due. */
export async function serveChannel({ name, channel, outbox, signal }: ChannelOptions): Promise<void> {
  const underWay = new Set<Promise<void>>();
  const warn = (error: unknown) => log.warn({ channel: name, error: messageOf(error) }, 'Could not use the outbox');
  let wake = () => {};
  const unwatch = outbox.watch(name, () => wake());
  signal.addEventListener('abort', () => wake());

  /** Gives the milliseconds until it is worth calling again, unless only a wake can make it so. */
  async function startDue(): Promise<number | undefined> {
    if (underWay.size >= AT_ONCE) return undefined;
    const wait = await outbox.nextDue(name);
    if (wait === undefined || wait > 0) return wait;
    const lease = { limit: AT_ONCE - underWay.size, leaseMs: channel.timeout + LEASE_MARGIN_MS };
    for (const push of await outbox.take(name, lease)) {
      const attempt = deliver(push, channel, outbox)
        .catch(warn)
        .then(() => {
          underWay.delete(attempt);
          wake();
        });
      underWay.add(attempt);
    }
    return 0;
  }

  while (!signal.aborted) {
    // Armed before looking, so that a wake in between is not missed.
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const wait = await startDue().catch((error: unknown) => {
      warn(error);
      return STORE_RETRY_MS;
    });
    const timer = wait === undefined ? undefined : setTimeout(wake, Math.max(0, wait));
    await woken;
    clearTimeout(timer);
  }
  unwatch();
  await Promise.all(underWay);
}

async function deliver(push: Push & { body: string }, channel: Channel, outbox: Outbox): Promise<void> {
  const failure = await sendPush(push, channel);
  if (!failure) return outbox.delivered(push);

  const { error, retryAfterMs = 0 } = failure;
  const facts = { channel: push.channel, conversationId: push.conversationId, attempts: push.attempts, error };
  if (Date.now() - push.at >= channel.giveUpAfter) {
    log.error(facts, 'Abandoned a push');
    return outbox.abandon({ ...push, error });
  }
  log.warn(facts, 'A push failed and will be tried again');
  // The jitter spreads the retries of an outage, so that they do not all meet the channel as it comes back.
  const backoff = FIRST_RETRY_MS * 2 ** (push.attempts - 1) * (1 + Math.random() / 4);
  await outbox.postpone({ ...push, error }, Math.min(LONGEST_RETRY_MS, Math.max(backoff, retryAfterMs)));
}
