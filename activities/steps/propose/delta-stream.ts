// Carries a model's text to readers through the store, in a few writes a second rather than one for each token.
import type { ConversationEvent } from '../../../protocol/events.js';
import type { Store, TurnKey } from '../../../store/store.js';
import type { TurnContext } from '../../prompt/turn-context.js';

/** An answer that is complete by then needs no write of its own: the commit carries it. */
const FIRST_AFTER_MS = 5;
const QUICKEST_MS = 50;
const SLOWEST_MS = 750;
/** Between those bounds, all of a process's streams together write once in this long. */
const SPACING_MS = 5;

/** The streams of this process that have text flowing. */
const flowing = new Set<object>();
/** A store that is slow to take a write gets fewer. */
const interval = (writeMs: number) =>
  Math.min(Math.max(flowing.size * SPACING_MS, 4 * writeMs, QUICKEST_MS), SLOWEST_MS);

type Stream = TurnContext['stream'];

export interface DeltaStream extends Stream {
  /** Lets through what was held, and all that follows. */
  release(): void;
  /** Sends what is left, unless it is held, and waits for the writes under way. */
  close(): Promise<void>;
}

export function deltaStream(store: Store, key: TurnKey, start: { held: boolean; afterText: boolean }): DeltaStream {
  const { conversationId, messageId } = key;
  let { held } = start;
  let owesReset = start.afterText;
  let pending: ConversationEvent[] = [];
  let timer: NodeJS.Timeout | undefined;
  let pauseMs = FIRST_AFTER_MS;
  let writing: Promise<void> | undefined;

  function flush() {
    const [events, began] = [pending, performance.now()];
    pending = [];
    flowing.add(flush);
    // A lost write costs readers nothing for good, since the commit makes the deltas add up to the reply.
    writing = Promise.resolve(writing).then(async () => {
      await store.events.append(conversationId, events, key).catch(() => {});
      pauseMs = interval(performance.now() - began);
      timer = undefined;
      schedule();
    });
  }

  function schedule() {
    if (!held && pending.length > 0) timer ??= setTimeout(flush, pauseMs);
  }

  const add = (type: 'delta' | 'reasoning') => (text: string) => {
    if (owesReset && type === 'delta') pending.push({ type: 'reset', data: { messageId } });
    if (type === 'delta') owesReset = false;
    const last = pending.at(-1);
    if (last?.type === type) last.data.text += text;
    else pending.push({ type, data: { messageId, text } });
    schedule();
  };

  return {
    text: add('delta'),
    reasoning: add('reasoning'),
    reset() {
      owesReset = false;
      pending.push({ type: 'reset', data: { messageId } });
      schedule();
    },
    release() {
      held = false;
      schedule();
    },
    async close() {
      clearTimeout(timer);
      // The commit completes the text of an answer, but knows nothing of reasoning or of text that was taken back.
      if (!held && pending.some(({ type }) => type !== 'delta')) flush();
      held = true;
      flowing.delete(flush);
      await writing;
    },
  };
}
