// Where a value came from. A model's own words are never a source.
import { inputsOf } from '../../../protocol/records.js';
import type { Input } from '../../../protocol/signals.js';
import type { Schema } from '../../../protocol/tool.js';
import type { Store } from '../../../store/store.js';
import { leavesOf } from '../../language/schema/leaves.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import { finderOf, formsOf, type Parameter } from './mention.js';

/** Each item of a list is looked for in every text, so a longer list must be found whole. */
const MAX_LIST_ITEMS = 200;

export interface Grounds {
  /** It is in the user's words, the context or a successful result. `schema` and `name` are its parameter's. */
  knows(value: string | number, schema?: Schema, name?: string): Promise<boolean>;
  /** The same, to the letter: the mark `[card#2]` is not in "card 2". */
  holds(text: string): Promise<boolean>;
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

  const anywhere = async (finds: Finder) => givenLately(finds) || (await inResult(finds)) || givenEver(finds);

  return {
    knows: (value, schema, name) => anywhere(searchFor(value, { schema, name })),
    holds: (wanted) => anywhere((text) => text.includes(wanted)),
    async onlyInResult(value) {
      const isIn = finderOf(value);
      const finds = (text: string) => formsOf(text).some(isIn);
      return value !== '' && !givenLately(finds) && (await inResult(finds)) && !(await givenEver(finds));
    },
  };
}

/** True once the texts that it was given have held the value, or between them every item of a list joined by commas. */
function searchFor(value: string | number, parameter: Parameter): Finder {
  const whole = finderOf(value, parameter);
  const items = String(value).split(',');
  const isList = items.length > 1 && items.length <= MAX_LIST_ITEMS;
  let lacking = isList ? items.map((item) => finderOf(item, parameter)) : [];
  return (text) => {
    const forms = formsOf(text);
    lacking = lacking.filter((isIn) => !forms.some(isIn));
    return (isList && lacking.length === 0) || forms.some(whole);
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
