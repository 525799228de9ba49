// Keeps a sender from signalling with an encryption key other than the workers'. A payload that they cannot decrypt
// fails every later task of its workflow, and one sent with no key stays readable in an encrypted history.
import { LRUCache } from 'lru-cache';
import type { Store } from '../store/store.js';
import { UsageError } from '../support/errors.js';
import { reachStore } from './reach.js';
import type { TemporalSettings } from './temporal.js';

/** How long a sender trusts that its key fits, so that a busy one seldom asks the store. */
const TRUST_MS = 5000;

/** The encrypting key first. Empty if nothing is encrypted, and nothing for a codec of the team's own. */
function keyIdsOf({ dataConverter }: TemporalSettings): string[] | undefined {
  const [codec] = dataConverter?.payloadCodecs ?? [];
  if (!codec) return [];
  return 'keyIds' in codec ? (codec.keyIds as string[]) : undefined;
}

/** A worker does this again and again, so that one which briefly ran with a wrong key leaves no lasting record. */
export async function announceKeys({ workerKeys }: Store, settings: TemporalSettings): Promise<void> {
  const own = keyIdsOf(settings);
  const announced = await workerKeys.of(settings.taskQueue);
  if (own && own.join() !== announced?.join()) await workerKeys.set(settings.taskQueue, own);
}

export function createKeyCheck({ workerKeys }: Store, settings: TemporalSettings): () => Promise<void> {
  const { taskQueue } = settings;
  const own = keyIdsOf(settings);
  const trusted = new LRUCache<string, true>({ max: 1, ttl: TRUST_MS });
  return async () => {
    if (!own || trusted.has(taskQueue)) return;
    const theirs = await reachStore(() => workerKeys.of(taskQueue));
    if (!theirs) return;
    const mismatch = mismatchOf(own[0], theirs);
    if (mismatch) throw new UsageError(`${mismatch} Nothing was sent.`);
    trusted.set(taskQueue, true);
  };
}

function mismatchOf(own: string | undefined, theirs: string[]): string | undefined {
  if (own === undefined) {
    return theirs.length > 0
      ? 'The workers encrypt what Temporal keeps, and ERRAND_ENCRYPTION_KEY is not set here. Set it to theirs.'
      : undefined;
  }
  if (theirs.length === 0) return 'ERRAND_ENCRYPTION_KEY is set here, and the workers have none. Give both the same.';
  return theirs.includes(own)
    ? undefined
    : `ERRAND_ENCRYPTION_KEY here begins with key ${own}, which the workers lack: they have ${theirs.join(', ')}. Set it to theirs.`;
}
