// Gives a sentence's values to a tool's parameters. A value that could belong to two of them goes to neither.
import type { Hint } from '../../../protocol/conversation.js';
import type { Choice } from '../../../protocol/policy.js';
import type { Args } from '../../../protocol/reply.js';
import type { Tool } from '../../../protocol/tool.js';
import { clip } from '../../../support/text.js';
import { withValueAt } from '../../language/schema/arguments.js';
import { termsOf } from '../../language/search/terms.js';
import { type FoundValue, followsNegation, readValue, type Speaker } from '../../language/values/index.js';
import type { OpenParameter } from '../../language/wording/open-parameters.js';
import { edgeOfDay, takesCode } from './candidates.js';
import { CLAUSE, CORRECTION, NEGATION } from './cues.js';
import { freeTextIn, trimmed } from './free-text.js';
import { foreignWordsIn } from './known-words.js';
import { type Field, fieldsIn, slotBeside } from './labels.js';
import { findPeriod } from './periods.js';
import { type Slot, slotsFor } from './slots.js';
import { blank, hasRival, pairUp, type Span, spansIn } from './spans.js';

export interface Occasion {
  /** What the user has just been asked for. */
  open?: OpenParameter[];
  /** The parameters that may be answered in free text. */
  askedInWords?: string[];
  /** With more words than this that are foreign to the tool, a value with no label is about something else. */
  maxForeignWords?: number;
  /** The request is itself a negation, as "my brakes don't work" is, so the choice that it names is wanted. */
  isComplaint?: boolean;
}

/** A call, as far as one text gives it. */
export interface Filled {
  tool: Tool;
  args: Args;
  hints: Record<string, Hint>;
  /** The text, with what was used blanked out. */
  rest: string;
  /** Values that the text speaks against, as in "Tuesday doesn't work". */
  negated: Span[];
}

/** The most characters of a message that a reply quotes. */
export const MAX_QUOTED = 80;

export const emptyCall = (tool: Tool, rest = ''): Filled => ({ tool, args: {}, hints: {}, rest, negated: [] });

export const hasValues = ({ args, hints }: Filled) => Object.keys({ ...args, ...hints }).length > 0;

/** What cannot be read is passed on as typed, so that the user is told what is wrong with it. */
function readField({ slot, text, start, end }: Field, speaker: Speaker): FoundValue {
  const [only, another] = slot.kind === 'text' && !takesCode(slot) ? [] : spansIn(text, [slot], speaker);
  const found = readValue(text, slot.schema, speaker) ?? (another ? undefined : only?.readings.get(slot));
  return { value: trimmed(text), ...found, start, end };
}

const isNegated = (text: string, { start }: Span) =>
  followsNegation(text, start) ||
  [...text.matchAll(CLAUSE)].some(
    ({ 0: clause, index }) => index <= start && start < index + clause.length && NEGATION.test(clause),
  );

export function fill(message: string, tool: Tool, speaker: Speaker, occasion: Occasion = {}): Filled {
  const { open = [], askedInWords = [], maxForeignWords = Number.POSITIVE_INFINITY, isComplaint } = occasion;
  const asked = open.map(({ name }) => name);
  const slots = slotsFor(tool, speaker, open);
  const given = new Map<Slot, FoundValue[]>();
  const give = (slot: Slot, found?: FoundValue) => found && given.set(slot, [...(given.get(slot) ?? []), found]);
  const free = () => slots.filter((slot) => slot.isList || !given.has(slot));

  const fields = fieldsIn(message, free());
  for (const field of fields) give(field.slot, readField(field, speaker));

  const text = blank(message, fields);
  const found = spansIn(text, free(), speaker);
  const isChoice = ({ readings }: Span) => [...readings.keys()].every(({ kind }) => kind === 'choice');
  const negated = found.filter((span) => isNegated(blank(text, found), span) && !(isComplaint && isChoice(span)));
  const ends = free().filter(({ kind, role }) => kind.startsWith('date') && (role === 'start' || role === 'end'));
  const hasDates = found.some(({ readings }) => ends.some((slot) => readings.has(slot)));
  const period = ends.length === 2 && !hasDates ? findPeriod(text, speaker) : undefined;
  const rest = blank(text, period ? [...found, period] : found);

  const spans = found.filter((span) => !negated.includes(span));
  const foreignWords = foreignWordsIn(rest, [tool], speaker).length;
  // The "day" of "I am at work all day Thursday" is no label.
  const takesLabel = ({ kind }: Slot) => foreignWords <= maxForeignWords || !/date|time/.test(kind);
  const unlabelled = spans.filter((span) => {
    if (hasRival(span, spans)) return true;
    const slot = slotBeside(
      rest,
      span,
      free().filter((slot) => span.readings.has(slot) && takesLabel(slot)),
    );
    if (slot) give(slot, span.readings.get(slot));
    return !slot;
  });
  if (foreignWords <= maxForeignWords) {
    // Asked for a product, the 105 in "Shimano 105 chain" is no new quantity.
    const isInWords = askedInWords.length > 0 && foreignWords > 0;
    const takers = free().filter(({ name }) => !isInWords || asked.includes(name));
    const isBare = asked.length > 0 && termsOf(rest).length === 0 && !CORRECTION.test(text);
    for (const [slot, span] of pairUp(unlabelled, takers, { text, asked, isBare })) give(slot, span.readings.get(slot));
    for (const slot of ends)
      give(
        slot,
        period && { ...period, value: edgeOfDay(period[slot.role === 'start' ? 'first' : 'last'], slot, speaker) },
      );
  }

  const inWords = free().filter((slot) => askedInWords.includes(slot.name) && !given.has(slot));
  if (inWords.length > 0) {
    for (const [slot, value] of freeTextIn(given.size > 0 ? rest : text, inWords, speaker))
      give(slot, { value, start: 0, end: message.length });
  }

  const filled = { ...emptyCall(tool, blank(message, [...given.values()].flat())), negated };
  for (const [{ name, isList }, all] of given) {
    const hint = isList ? undefined : hintOf(all, message);
    const values = all.map(({ value }) => value);
    if (hint) filled.hints[name] = hint;
    else filled.args = withValueAt(tool, filled.args, name, isList ? values.flat() : values[0]);
  }
  return filled;
}

/** Several values for one parameter, as in "Friday or Saturday", are readings to choose from too. */
function hintOf(all: FoundValue[], message: string): Hint | undefined {
  const readings = [...new Set(all.flatMap(({ value, hint }) => (hint ? (hint.readings ?? []) : (value as Choice))))];
  if (readings.length < 2 || all.length === 1)
    return all.find(({ hint }) => hint?.readings || readings.length === 0)?.hint;
  return { said: clip(message.slice(all[0]?.start, all.at(-1)?.end), MAX_QUOTED), readings };
}
