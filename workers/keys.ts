import { announceKeys } from '../client/keys.js';
import type { TemporalSettings } from '../client/temporal.js';
import type { Store } from '../store/store.js';
import { messageOf } from '../support/errors.js';
import { log } from '../support/log.js';

const EVERY_MS = 10_000;

/** Tells senders, through the store, which encryption keys this worker can read. */
export async function keepAnnouncingKeys(store: Store, temporal: TemporalSettings) {
  const announce = () =>
    announceKeys(store, temporal).catch((error: unknown) =>
      log.warn({ error: messageOf(error) }, 'Could not record the ids of the encryption keys'),
    );
  let latest = announce();
  await latest;
  const timer = setInterval(() => {
    latest = announce();
  }, EVERY_MS).unref();
  return {
    stop() {
      clearInterval(timer);
      return latest;
    },
  };
}
