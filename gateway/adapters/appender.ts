// For protocols in which text that has been sent cannot be taken back.
import type { ConversationEvent } from '../../protocol/events.js';

/**
 * Gives the text to send for each event. Text that a retry repeats is not sent twice. Once the answer differs from what
 * was sent, it follows whole, after a blank line.
 */
export function createAppender() {
  /** What has been sent since the last blank line. */
  let sent = '';
  /** The text since the last `reset`, while it only repeats the start of `sent`. */
  let repeated: string | undefined;
  let replied = false;

  function moveTo(text: string): string {
    const piece = !sent || (!replied && text.startsWith(sent)) ? text.slice(sent.length) : `\n\n${text}`;
    sent = text;
    repeated = undefined;
    replied = false;
    return piece;
  }

  return function append({ type, data }: ConversationEvent): string {
    if (type === 'reset') repeated = '';
    if (type === 'reply') {
      const piece = data.text && moveTo(data.text);
      replied = sent !== '';
      repeated = '';
      return piece;
    }
    if (type !== 'delta' || !data.text) return '';
    if (repeated === undefined) {
      sent += data.text;
      return data.text;
    }
    const goesOnRepeating = !replied && sent.startsWith(data.text, repeated.length);
    repeated += data.text;
    return goesOnRepeating ? '' : moveTo(repeated);
  };
}
