// Marks each signal before its admission sees it, for the senders that have no configuration. What came through the
// gateway is marked already, except for the text of its PDFs.
import type { Conversation } from '../../protocol/conversation.js';
import { type Attachment, type Input, messageSchema } from '../../protocol/signals.js';
import type { Activities } from '../../protocol/steps.js';
import type { Store } from '../../store/store.js';
import { isObject, objectOf } from '../../support/json.js';
import { sniffMediaType } from '../../support/media-type.js';
import { concealSignal, markFile } from '../../support/personal/signal.js';
import type { Vault } from '../../support/personal/vault.js';

/** In place of a PDF that was not searched, since a later attempt to read it for the model might succeed. */
const UNREAD = 'This PDF could not be read in the time and memory allowed.';

interface Admitting {
  store: Store;
  vault: Vault;
  /** Every signal comes with the marks that it was recorded with. */
  isReplay: boolean;
}

export function guardedAdmit(live: Activities['admit'], { store, vault, isReplay }: Admitting): Activities['admit'] {
  return async (ref, request) => {
    const { conversationId } = ref;
    const { item } = request;
    const given = item.payload;
    // A timed notice was marked when it was set.
    if (!isObject(given) || item.due || item.name === 'expire') return live(ref, request);

    // The workflow may not have loaded its state yet.
    const stored = await store.conversations.look(conversationId, item.id);
    const conversation: Conversation = stored.conversation ?? request.conversation;
    const isMarked = isReplay || item.marked || objectOf(given.stamp).marked === true;
    const payload = await concealSignal(vault, {
      conversationId,
      conversation,
      payload: given,
      isMarked,
      callOf: store.calls.get,
    });
    const files = messageSchema.shape.attachments.safeParse(given.attachments).data ?? [];
    const marked: Attachment[] = [];
    for (const file of files) marked.push(await concealFile({ store, vault }, conversationId, file, isMarked));
    if (files.length > 0) payload.attachments = marked;

    const admission = await live(ref, { ...request, item: { ...item, payload } });
    // A message that could not join the running turn is admitted again, and needs its files until then.
    const replaced = request.joining && !admission.admitted ? [] : files.filter(({ id }, at) => id !== marked[at]?.id);
    for (const { id } of replaced) await store.attachments.release(conversationId, id);
    const isChanged = JSON.stringify(payload) !== JSON.stringify(given);
    return isChanged && admission.admitted ? { ...admission, payload: payload as Input['payload'] } : admission;
  };
}

/** A file that holds a private value gives way to its marked text. */
async function concealFile(
  { store, vault }: Pick<Admitting, 'store' | 'vault'>,
  conversationId: string,
  file: Attachment,
  isMarked: boolean,
): Promise<Attachment> {
  const stored = await store.attachments.get(conversationId, file.id);
  const pdf = stored && sniffMediaType(stored) === 'application/pdf' ? await import('../prompt/pdf.js') : undefined;
  const text = stored && pdf && ((await pdf.pdfText(stored)) ?? UNREAD);
  const given = { ...file, bytes: text === undefined ? stored : Buffer.from(text) };
  const { name, bytes } = await vault.conceal(conversationId, (marker) => markFile(marker, given), {
    // The gateway does not mark PDFs, so a mark in one was typed by its author, and must not stand for a value.
    trusts: (mark) => isMarked && !text?.includes(mark),
    mayBegin: true,
  });
  if (!bytes || (bytes === given.bytes && text !== UNREAD)) return { ...file, name };
  return store.attachments.put(conversationId, { name, mediaType: pdf ? 'text/plain' : file.mediaType, bytes });
}
