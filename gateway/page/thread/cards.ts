// Finds the confirmations in a reply's text, so that each is shown once: as a card, in its place.
import type { Reply } from '../../../protocol/reply.js';

/** Markdown. It is a card if it has a `callId`. */
export interface Passage {
  text: string;
  callId?: string;
}

export function passagesOf({ text, pending, kind }: Pick<Reply, 'text' | 'pending' | 'kind'>): Passage[] {
  const waiting = pending.filter(({ waitingFor }) => waitingFor === 'user');
  const passages: Passage[] = [];
  // From the end, because the model's own text comes first and may quote the same words.
  let rest = text;
  for (const { callId, summary } of waiting.toReversed()) {
    const at = summary ? rest.lastIndexOf(summary) : -1;
    if (!summary || at < 0) continue;
    passages.unshift({ text: summary, callId }, { text: rest.slice(at + summary.length) });
    rest = rest.slice(0, at);
  }
  // An output guardrail or a hook may have reworded the text. The card must then show that, and not the summary.
  const [only] = waiting;
  if (passages.length === 0 && kind === 'confirmation' && waiting.length === 1) return [{ text, callId: only?.callId }];
  return [{ text: rest }, ...passages].filter((passage) => passage.text.trim());
}
