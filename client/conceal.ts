// Puts marks in the place of a signal's private values, so that Temporal never has them.

import { assistantOf } from '../protocol/assistant.js';
import { configOf, configsOf, hasAssistant } from '../protocol/config/assistants.js';
import type { Config } from '../protocol/config/index.js';
import { assistantNamedIn } from '../protocol/refusal.js';
import type { Store } from '../store/store.js';
import type { Marker } from '../support/personal/marker.js';
import { concealSignal, holdsWords, markFile } from '../support/personal/signal.js';
import { createVault } from '../support/personal/vault.js';
import type { Signal } from './client.js';
import { look } from './look.js';
import { type Prepared, prepare } from './prepare.js';
import { reachStore } from './reach.js';

/**
 * For a sender with no configuration, whose signal a worker will mark. An id that was made from the signal's content is
 * kept for longer than the values are, so it must not be a plain hash.
 */
export async function prepareUnmarked(store: Store, signal: Signal): Promise<Prepared> {
  const prepared = prepare(signal);
  const { payload } = signal;
  const isNamedByContent = payload.id === undefined && 'callId' in payload;
  if (!isNamedByContent || !holdsWords(payload)) return prepared;
  const [id] = await store.privateValues.digestsOf(prepared.messageId);
  return prepare({ ...signal, payload: { ...payload, id } } as Signal);
}

export async function prepareConcealed(
  store: Store,
  config: Config,
  conversationId: string,
  signal: Signal,
): Promise<Prepared> {
  const given = prepare(signal);
  if (!configsOf(config).some((own) => own.private)) return given;
  const sight = await look(store, conversationId);
  const { conversation } = sight;
  const assistant = assistantOf(sight) ?? assistantNamedIn(given.input);
  const own = configOf(config, assistant !== undefined && hasAssistant(config, assistant) ? assistant : undefined);
  if (!own.private) return given;

  const vault = createVault(own, store.privateValues);
  // An id that was made from the content is made anew, since a card can be guessed from its hash.
  const unmarked = { ...given.input.payload, id: signal.payload.id };
  const payload = await reachStore(() =>
    concealSignal(vault, { conversationId, conversation, payload: unmarked, callOf: store.calls.get }),
  );
  const markFiles = (marker: Marker) => given.files.map((file) => markFile(marker, file));
  const files =
    given.files.length > 0 ? await reachStore(() => vault.conceal(conversationId, markFiles, { mayBegin: true })) : [];
  return { ...prepare({ name: signal.name, payload } as Signal), files, isMarked: true };
}
