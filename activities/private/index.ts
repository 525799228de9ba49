// Private values in a worker. The rest of it handles only marks, since each seam to the outside is wrapped here.
import type { Config } from '../../protocol/config/index.js';
import type { Policy } from '../../protocol/policy.js';
import { kindOfMark, marksOf, type Privacy } from '../../protocol/private.js';
import type { Activities } from '../../protocol/steps.js';
import type { Catalog } from '../../protocol/tool.js';
import type { Store } from '../../store/store.js';
import { createVault } from '../../support/personal/vault.js';
import type { PromptSource } from '../prompt/source.js';
import { guardedAdmit } from './admit.js';
import { guardedCatalog } from './catalog.js';
import { placesIn, restore } from './places.js';
import { guardedPolicy } from './policy.js';
import { showerOf } from './show.js';

/** Tells the model what a mark is. */
export const marksSource = ({ private: kinds }: Config): PromptSource[] => {
  const [kind] = Object.keys(kinds ?? {});
  const system = `A mark such as [${kind}#1] stands for a private value. Use it as the value, exactly as written, in a parameter that takes marks or in your reply.`;
  return kind ? [{ text: () => ({ system }) }] : [];
};

/** A note is read in the user's other conversations, where the same mark stands for another value. */
export function withUnmarkedMemory(store: Store, { private: kinds }: Config): Store {
  if (!kinds) return store;
  const unmarked = (text: string) => text.replace(marksOf(Object.keys(kinds)), (mark) => `[${kindOfMark(mark)}]`);
  const add: Store['memory']['add'] = (userId, note) =>
    store.memory.add(userId, { ...note, text: unmarked(note.text) });
  return { ...store, memory: { ...store.memory, add } };
}

interface Options {
  config: Config;
  store: Store;
  catalog: Catalog;
  /** Given in a replay, which has marks and no values: whether the recorded turn had to ask for this parameter. */
  wasAskedFor?(path: string): boolean;
}

interface Guarded {
  catalog: Catalog;
  policy(live: Policy): Policy;
  admit(live: Activities['admit']): Activities['admit'];
}

/** If no kind is private, there is no `privacy`, and what is `guarded` is left as it is. */
export function createPrivacy(options: Options): { privacy?: Privacy; guarded: Guarded } {
  const { config, store, catalog, wasAskedFor } = options;
  if (!config.private) return { guarded: { catalog, policy: (live) => live, admit: (live) => live } };
  const kinds = Object.keys(config.private);
  const vault = createVault(config, store.privateValues);
  const places = placesIn(config.private, catalog);
  const guarding = { vault, kinds, places };

  const privacy: Privacy = {
    async faultsIn(conversationId, name, args, isGiven) {
      const tool = catalog.find(name);
      if (!tool || tool.kind === 'builtin') return { invalid: [], misplaced: [], erased: [] };
      const values = await vault.valuesOf(conversationId);
      for (const mark of new Set(JSON.stringify(args).match(marksOf(kinds)))) {
        if (values.has(mark) && !(await isGiven(mark))) values.delete(mark);
      }
      const { invalid, misplaced, erased } = restore(args, { tool, places: places.get(name), kinds, values });
      return { invalid, misplaced, erased: erased.filter((keys) => wasAskedFor?.(keys.join('.')) ?? true) };
    },
    shower: async (conversationId) => showerOf(kinds, await vault.valuesOf(conversationId)),
  };
  const guarded: Guarded = {
    catalog: guardedCatalog(catalog, guarding),
    policy: (live) => guardedPolicy(live, catalog, guarding),
    admit: (live) => guardedAdmit(live, { store, vault, isReplay: wasAskedFor !== undefined }),
  };
  return { privacy, guarded };
}
