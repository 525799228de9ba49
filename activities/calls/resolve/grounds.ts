// Where a value came from. A model's own words are never a source.
import { inputsOf } from '../../../protocol/records.js';
import type { Input } from '../../../protocol/signals.js';
import type { Store } from '../../../store/store.js';
import { leavesOf } from '../../language/schema/leaves.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import { finderOf } from './identifier.js';

/** A longer value is prose, which is not looked for. */
const MAX_VALUE_CHARS = 1000;

export interface Grounds {
  /** It is in the user's words, the context or a successful result. */
  knows(value: string | number): Promise<boolean>;
  /** It is in a result, and neither the user nor the caller ever gave it. */
  onlyInResult(value: string | number): Promise<boolean>;
}

type Finder = (text: string) => boolean;

export function groundsOf(store: Store, turn: TurnContext, inputs: Input[]): Grounds {
  const { conversationId, conversation, past, outcomes } = turn;

  const givenLately = (finds: Finder) =>
    inputs.flatMap(wordsOf).some(finds) ||
    leavesOf([conversation.context, conversation.owner]).some(({ value }) => finds(String(value))) ||
    past.turns.some(({ entries }) => entries.some(({ role, text }) => role === 'user' && finds(text)));

  async function givenEver(finds: Finder) {
    for await (const { trace, reply } of store.turns.all(conversationId)) {
      const heard = reply.stopReason === 'input_guardrail' ? [] : inputsOf(trace).filter(({ blocked }) => !blocked);
      if (heard.some(({ input }) => wordsOf(input).some(finds))) return true;
    }
    return false;
  }

  async function inResult(finds: Finder) {
    // The view of a team's tool may be shortened, and then has words of Errand's own in it.
    if (outcomes.some(({ builtin, status, view }) => builtin && status === 'ok' && finds(view))) return true;
    for await (const body of store.calls.results(conversationId)) if (finds(body)) return true;
    return inAttachment(finds);
  }

  /** Like a result, a file can hold words that are not the user's own. */
  async function inAttachment(finds: Finder) {
    const entries = [...past.turns.flatMap(({ entries }) => entries), ...turn.entries];
    const attachments = entries.flatMap((entry) => (entry.role === 'user' && entry.attachments) || []);
    if (attachments.length === 0) return false;
    const { loadAttachments } = await import('../../prompt/attachments.js');
    const parts = await loadAttachments({ store, conversationId, attachments, accepts: { images: false, pdf: false } });
    return parts.some((part) => part.type === 'text' && finds(part.text));
  }

  const finder = (value: string | number): Finder =>
    String(value).length > MAX_VALUE_CHARS ? (text) => text.includes(String(value)) : finderOf(value);

  return {
    async knows(value) {
      const finds = finder(value);
      return givenLately(finds) || (await inResult(finds)) || givenEver(finds);
    },
    async onlyInResult(value) {
      const finds = finder(value);
      return value !== '' && !givenLately(finds) && (await inResult(finds)) && !(await givenEver(finds));
    },
  };
}

/** What the user, or the team's own backend, said in a signal. */
function wordsOf({ name, payload }: Input): string[] {
  if (name === 'notify') return [payload.text];
  if (name === 'decision') return [payload.reason ?? '', JSON.stringify(payload.args ?? {})];
  if (name !== 'message') return [];
  const earlier = (payload.history ?? []).filter(({ role }) => role === 'user').map(({ text }) => text);
  return [payload.text, JSON.stringify(payload.tool?.args ?? {}), payload.instructions ?? '', ...earlier];
}
