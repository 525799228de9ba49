// Values that the user names: "city: Tartu", "my city is Tartu", "height 190", "from Monday".
import { isAmong, termsOf } from '../../language/search/terms.js';
import type { FoundValue } from '../../language/values/index.js';
import { COPULA, ROLES, SEPARATOR } from './cues.js';
import { type Slot, soleBest } from './slots.js';

/** Each label, with the separator before it, starts a new field. So a value may hold commas. */
const LABEL = /(?:^|[,;\n]|\. | and | ja | и )\s*(\p{L}[\p{L}\d _.-]{0,60}?)\s*(?::(?!\/\/)(?<!\d:)|=)\s*/giu;
const NEARBY_WORDS = 4;

/** How well `words` name a slot. Its name counts for more than its description. */
function fitOf(words: string, slot: Slot): number {
  const terms = termsOf(words);
  const shared = (known: string[]) => terms.filter((term) => isAmong(known, term)).length;
  const byTerms = 2 * shared(slot.nameTerms) + shared(slot.descriptionTerms);
  // "From" and "to" are stop words, and yet all that tells `validFrom` from `validTo`.
  return byTerms + (slot.role && ROLES[slot.role].name.test(words) ? 2 : 0);
}

/** The slot that a label names. Its last word must count, as in "find slots, date:" but not "order problem:". */
function slotNamed(label: string, slots: Slot[]): Slot | undefined {
  const exact = slots.find(({ name }) => name.toLowerCase() === label.toLowerCase().split(' ').at(-1));
  const named = slots.filter((slot) => fitOf(label.split(' ').at(-1) ?? '', slot) > 0);
  return exact ?? soleBest(named, (slot) => fitOf(label, slot));
}

export interface Field {
  slot: Slot;
  text: string;
  start: number;
  end: number;
}

/** The "label: value" fields of a message. */
export function fieldsIn(text: string, slots: Slot[]): Field[] {
  const labels = [...text.matchAll(LABEL)];
  return labels.flatMap(({ 0: whole, 1: label = '', index: start }, n) => {
    const slot = slotNamed(label, slots);
    const from = start + whole.length;
    const value = text.slice(from, labels[n + 1]?.index).split('\n', 1)[0] ?? '';
    return slot && value.trim() && !value.endsWith('…')
      ? [{ slot, text: value.trim(), start, end: from + value.length }]
      : [];
  });
}

/** The slot and the value in "my city is Tartu". */
export function statementIn(text: string, slots: Slot[]): { slot: Slot; text: string } | undefined {
  const copula = COPULA.exec(text);
  const slot = copula && slotNamed(text.slice(0, copula.index), slots);
  return slot ? { slot, text: text.slice(copula.index + copula[0].length) } : undefined;
}

/** The slot that the words beside a value name. `text` has the other values blanked out. */
export function slotBeside(text: string, { start, end }: FoundValue, slots: Slot[]): Slot | undefined {
  const before = text.slice(0, start).split(SEPARATOR).at(-1) ?? '';
  const nearby = before.trim().split(' ').slice(-NEARBY_WORDS).join(' ');
  const nearest = termsOf(nearby).length > 0 ? nearby.slice(nearby.search(/\S+(?: (?:is|of|on|to))? *#?$/)) : '';
  const after = /^ \p{L}+/u.exec(text.slice(end))?.[0] ?? '';
  const byName = (words: string, slot: Slot) => fitOf(words, { ...slot, role: undefined });
  return (
    soleBest(slots, (slot) => (byName(nearest, slot) > 0 ? fitOf(nearby, slot) : 0)) ??
    soleBest(slots, ({ role }) => Number(role !== undefined && ROLES[role].before.test(before))) ??
    soleBest(slots, (slot) => byName(after, slot))
  );
}
