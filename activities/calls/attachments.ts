// The files that users have sent in a conversation, which a binary parameter takes by name.
import { inputsOf } from '../../protocol/records.js';
import type { Attachment } from '../../protocol/signals.js';
import type { CallContext } from '../../protocol/tool.js';
import type { StepRecord } from '../../protocol/transcript.js';
import type { Store } from '../../store/store.js';

const attachedIn = (records: StepRecord[]) =>
  inputsOf(records).flatMap(
    ({ input, blocked }) => (input.name === 'message' && !blocked && input.payload.attachments) || [],
  );

/** Oldest first. `records` are those of the running turn. */
export async function attachmentsIn(store: Store, conversationId: string, records: StepRecord[]) {
  const found: Attachment[] = [];
  for await (const { trace, reply } of store.turns.all(conversationId)) {
    if (reply.stopReason !== 'input_guardrail') found.push(...attachedIn(trace));
  }
  return [...found, ...attachedIn(records)];
}

export const attachmentReader =
  (store: Store, conversationId: string, records: StepRecord[]): CallContext['attachment'] =>
  async (name) => {
    const file = (await attachmentsIn(store, conversationId, records)).findLast((each) => each.name === name);
    const bytes = file && (await store.attachments.get(conversationId, file.id));
    return bytes && { name, mediaType: file.mediaType, bytes };
  };
