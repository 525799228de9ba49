// Gives a sentence's values to a tool's parameters. A value that could belong to two of them goes to neither.
import type { Args } from '../../../protocol/reply.js';
import type { Tool } from '../../../protocol/tool.js';
import { withValueAt } from '../../language/schema/arguments.js';
import { isAmong, termsOf } from '../../language/search/terms.js';
import { readValue, type Speaker } from '../../language/values/index.js';
import { edgeOfDay, takesCode } from './candidates.js';
import { CORRECTION } from './cues.js';
import { freeTextIn, trimmed } from './free-text.js';
import { type Field, fieldsIn, slotBeside } from './labels.js';
import { findPeriod } from './periods.js';
import { type Slot, slotsOf } from './slots.js';
import { blank, hasRival, pairUp, spansIn } from './spans.js';

export interface Occasion {
  /** The parameters that the user has just been asked for. */
  asked?: string[];
  /** Those of them that may be answered in free text. */
  askedInWords?: string[];
  /** With more words than this that are foreign to the tool, a value with no label is about something else. */
  maxForeignWords?: number;
}

/** What cannot be read is passed on as typed, so that the user is told what is wrong with it. */
function valueOfField({ slot, text }: Field, speaker: Speaker): unknown {
  const [only, another] = slot.kind === 'text' && !takesCode(slot) ? [] : spansIn(text, [slot], speaker);
  return readValue(text, slot.schema, speaker)?.value ?? (only && !another ? only.value : trimmed(text));
}

function foreignWordsIn(text: string, tool: Tool): number {
  const known = slotsOf(tool).flatMap(({ nameTerms, descriptionTerms }) => [...nameTerms, ...descriptionTerms]);
  known.push(...termsOf(`${tool.name} ${tool.description}`));
  return termsOf(text.replace(CORRECTION, '')).filter((term) => !/\d/.test(term) && !isAmong(known, term)).length;
}

export function fill(message: string, tool: Tool, speaker: Speaker, occasion: Occasion = {}): Args {
  const { asked = [], askedInWords = [], maxForeignWords = Number.POSITIVE_INFINITY } = occasion;
  const values = new Map<Slot, unknown>();
  const give = (slot: Slot, value: unknown) =>
    values.set(slot, slot.isList ? [values.get(slot) ?? [], value].flat() : value);
  const free = () => slotsOf(tool).filter((slot) => slot.isList || !values.has(slot));

  const fields = fieldsIn(message, free());
  for (const field of fields) give(field.slot, valueOfField(field, speaker));

  const text = blank(message, fields);
  const spans = spansIn(text, free(), speaker);
  const ends = free().filter(({ kind, role }) => kind.startsWith('date') && (role === 'start' || role === 'end'));
  const hasDates = spans.some(({ readings }) => ends.some((slot) => readings.has(slot)));
  const period = ends.length === 2 && !hasDates ? findPeriod(text, speaker) : undefined;
  const rest = blank(text, period ? [...spans, period] : spans);

  const unlabelled = spans.filter((span) => {
    if (hasRival(span, spans)) return true;
    const slot = slotBeside(
      rest,
      span,
      free().filter((slot) => span.readings.has(slot)),
    );
    if (slot) give(slot, span.readings.get(slot));
    return !slot;
  });
  const foreignWords = foreignWordsIn(rest, tool);
  if (foreignWords <= maxForeignWords) {
    // Asked for a product, the 105 in "Shimano 105 chain" is no new quantity.
    const isInWords = askedInWords.length > 0 && foreignWords > 0;
    const slots = free().filter(({ name }) => !isInWords || asked.includes(name));
    const isBare = asked.length > 0 && termsOf(rest).length === 0 && !CORRECTION.test(text);
    for (const [slot, span] of pairUp(unlabelled, slots, { text, asked, isBare })) give(slot, span.readings.get(slot));
    for (const slot of period ? ends : [])
      give(slot, edgeOfDay(period?.[slot.role === 'start' ? 'first' : 'last'], slot, speaker));
  }

  const inWords = free().filter((slot) => askedInWords.includes(slot.name) && !values.has(slot));
  if (inWords.length > 0) {
    for (const [slot, value] of freeTextIn(values.size > 0 ? rest : text, inWords, speaker)) give(slot, value);
  }
  return [...values].reduce<Args>((args, [{ name }, value]) => withValueAt(tool, args, name, value), {});
}
