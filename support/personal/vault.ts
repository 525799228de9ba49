// The one way in which private values leave a text for the store, shared by the gateway and the workers.
import type { Config } from '../../protocol/config/index.js';
import type { Batch, PrivateValues } from '../../protocol/private.js';
import { Marker } from './marker.js';

interface Concealing {
  /** Whether a mark that the text holds already is Errand's own. By default none is. */
  trusts?(mark: string): boolean;
  /** The text goes into the conversation's context. */
  lasting?: boolean;
  /** The text is in a signal, whose conversation may not exist yet. */
  mayBegin?: boolean;
  /** The text is not for the model, which must not guess its marks either. */
  unseen?: boolean;
}

export type Vault = ReturnType<typeof createVault>;

const valuesIn = (batches: Batch[]) => new Map(batches.flatMap(({ values }) => Object.entries(values)));

export function createVault(config: Pick<Config, 'private' | 'limits'>, stored: PrivateValues) {
  const { private: kinds = {}, limits } = config;
  const ttl = limits.taskTtl;

  /** Gives what `work` makes with the marker, once every value that it marked is stored. `work` may be run again. */
  async function conceal<Result>(
    conversationId: string,
    work: (marker: Marker) => Result | Promise<Result>,
    options: Concealing = {},
  ): Promise<Result> {
    const { trusts = () => false, lasting = false, mayBegin = false } = options;
    const batches = await stored.of(conversationId);
    const marker = new Marker(kinds, batches, trusts, options.unseen);
    const result = await work(marker);
    if (marker.met.size === 0) return result;

    const holders = batches.filter(({ values }) => Object.keys(values).some((mark) => marker.met.has(mark)));
    const held = valuesIn(holders.filter((batch) => batch.lasting || !lasting));
    const positions = holders.map(({ position }) => position);
    if (positions.length > 0) await stored.renew(conversationId, positions, ttl);
    if ([...marker.met.keys()].every((mark) => held.has(mark))) return result;

    // A value that was found by its label ("phone: …") may also stand earlier with none. A
    // second pass knows it there too.
    const thorough = await work(marker);
    const batch = {
      position: (batches.at(-1)?.position ?? 0) + 1,
      counts: Object.fromEntries(marker.counts),
      lasting,
      values: Object.fromEntries([...marker.met].filter(([mark]) => !held.has(mark))),
    };
    const isAdded = await stored.add(conversationId, batch, { ttl, mayBegin });
    return isAdded ? thorough : conceal(conversationId, work, options);
  }

  return {
    conceal,
    digestsOf: stored.digestsOf,
    /** The conversation's values by their marks, oldest first. */
    valuesOf: async (conversationId: string) => valuesIn(await stored.of(conversationId)),
  };
}
