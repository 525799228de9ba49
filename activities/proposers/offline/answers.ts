// What a text does to the open tasks and confirmations. A value that was collected changes only on plain words.
import { argsAsProposed } from '../../../protocol/call.js';
import { canonical } from '../../../protocol/canonical.js';
import { type Conversation, forUser } from '../../../protocol/conversation.js';
import type { Choice } from '../../../protocol/policy.js';
import type { Args } from '../../../protocol/reply.js';
import type { Catalog, Tool } from '../../../protocol/tool.js';
import { acceptArguments, valueAt, withValueAt } from '../../language/schema/arguments.js';
import { leavesOf } from '../../language/schema/leaves.js';
import { isAmong, termsOf } from '../../language/search/terms.js';
import { findValues, kindOf } from '../../language/values/index.js';
import { openParametersOf } from '../../language/wording/open-parameters.js';
import {
  ABOUT_VALUE,
  BLANK,
  CLAUSE,
  CORRECTION,
  FOLLOW_UP,
  INQUIRY,
  NARRATION,
  NEGATION,
  OTHER,
  PREAMBLE,
  REQUEST,
  WISH,
} from './cues.js';
import { emptyCall, type Filled, fill, hasValues } from './fill.js';
import type { Hearing } from './hearing.js';
import { type Slot, slotsFor, soleBest } from './slots.js';

const MAX_FOREIGN_WORDS = 2;
const MAX_WORDS_IN_VALUE = 3;
/** What people call a value of each kind, whatever its parameter is called. */
const NAMES_OF_KINDS: Partial<Record<Slot['kind'], string[]>> = {
  date: termsOf('day date päev päeva kuupäev день дата число'),
  time: termsOf('time hour aeg aega aja kellaaeg kellaaega время'),
};

const openOf = (conversation: Conversation) => [
  ...conversation.tasks.map(({ tool, collectedParams: args }) => ({ tool, args })),
  ...forUser(conversation).map((wait) => ({ tool: wait.tool, args: argsAsProposed(wait) })),
];

/** The tools of the open tasks and confirmations. */
export const openTools = (catalog: Catalog, conversation: Conversation): Tool[] =>
  [...new Set(openOf(conversation).map(({ tool }) => tool))].flatMap((name) => catalog.find(name) ?? []);

export const collectedBy = ({ name }: Tool, conversation: Conversation): Args =>
  openOf(conversation).find(({ tool }) => tool === name)?.args ?? {};

/** The new values that `text` has for each open task and confirmation. */
export function answersIn(text: string, hearing: Hearing): Filled[] {
  const { catalog, conversation, inHand } = hearing;
  if (INQUIRY.test(text)) return [];
  const open = openParametersOf(conversation.tasks, catalog);
  const inWords = open.filter(({ schema, isLater }) => !isLater && kindOf(schema.items ?? schema) === 'text');
  const askedInWords = new Set(inWords.map(({ tool }) => tool)).size === 1 ? inWords.map(({ name }) => name) : [];
  // Words that one tool does not know may be its free text, or be meant for another.
  const maxForeignWords = askedInWords.length > 0 || inHand.length > 1 ? MAX_FOREIGN_WORDS * inHand.length : 0;
  const calls = inHand
    .map((tool) => withReopened(fill(text, tool, hearing, { open, askedInWords, maxForeignWords }), text, hearing))
    .filter((call) => hasValues(call) && !onlyMentions(text, call, hearing));
  // A value for a question that one task asked is no correction to another.
  const answering = calls.filter(({ args, hints }) => open.some(({ name }) => name in args || name in hints));
  return answering.length > 0 ? answering : calls;
}

/**
 * Whether `call` would change a value that `text` only names: "do you do brakes?", "and the brakes?" after a side
 * question, "I fixed the brakes" or "the brakes are fine".
 */
function onlyMentions(text: string, call: Filled, hearing: Hearing): boolean {
  const changed = changedBy(call, hearing);
  // "Friday is fine" does choose a day.
  const tells = NARRATION.test(text) || (ABOUT_VALUE.test(call.rest) && changed.some(({ kind }) => kind === 'choice'));
  const proposes =
    WISH.test(text) ||
    CORRECTION.test(tells ? text.replace(PREAMBLE, '') : text) ||
    OTHER.test(text) ||
    (FOLLOW_UP.test(text) && !hearing.conversation.lastReply?.calls.length);
  return changed.length > 0 && (text.includes('?') || REQUEST.test(text) || tells) && !proposes;
}

function changedBy({ tool, args, hints }: Filled, hearing: Hearing): Slot[] {
  const collected = collectedBy(tool, hearing.conversation);
  return slotsFor(tool, hearing).filter(({ name }) => {
    const [before, after] = [valueAt(tool, collected, name), valueAt(tool, args, name)];
    const isGiven = after !== undefined || name in hints;
    return isGiven && before !== undefined && canonical(before) !== canonical(after ?? null);
  });
}

/** Clears a value, so that it is asked for again: after "can I change the day?", or "not Friday" if Friday it is. */
function withReopened(call: Filled, text: string, hearing: Hearing): Filled {
  const { tool, args, hints, negated, rest } = call;
  const collected = collectedBy(tool, hearing.conversation);
  const kept = slotsFor(tool, hearing).filter(
    ({ name, required }) => required && valueAt(tool, args, name) === undefined && !hints[name],
  );
  const isRefused = ({ name }: Slot) =>
    negated.some(
      ({ value, readings }) =>
        value === valueAt(tool, collected, name) && [...readings.keys()].some((slot) => slot.name === name),
    );
  const objects = (words: string) => [CORRECTION, OTHER, NEGATION].some((cue) => cue.test(words));
  const wantsChange = !hasValues(call) && negated.length === 0 && objects(text);
  const fitOf = ({ nameTerms, kind }: Slot) =>
    termsOf(rest).filter((term) => isAmong([...nameTerms, ...(NAMES_OF_KINDS[kind] ?? [])], term)).length;
  // "Don't change the day" has two cues, and asks for nothing.
  const named = wantsChange && !(NEGATION.test(text) && CORRECTION.test(text)) ? soleBest(kept, fitOf) : undefined;
  const reopened = named ? [named] : kept.filter(isRefused);
  if (reopened.length === 0) return call;
  const cleared = reopened.reduce((all, { name }) => withValueAt(tool, all, name, null), args);
  // The objection has been acted on. Whatever else the message says may still need naming as unused.
  const unused = rest.replace(CLAUSE, (clause) =>
    (named ? objects(clause) : NEGATION.test(clause)) ? BLANK.repeat(clause.length) : clause,
  );
  return { ...call, args: cleared, rest: unused };
}

/** A failed try at the one date or code that was asked for is proposed as it is, so that its form is explained. */
export function misshapenIn(text: string, hearing: Hearing): Filled | undefined {
  const [only, another] = openParametersOf(hearing.conversation.tasks, hearing.catalog).filter(
    ({ isLater }) => !isLater,
  );
  if (!only || another || !['date', 'code'].includes(kindOf(only.schema))) return undefined;
  if (!/\d/.test(text) || text.split(' ').length > MAX_WORDS_IN_VALUE) return undefined;
  if (findValues(text, only.schema, hearing).length > 0) return undefined;
  const args = withValueAt(only.tool, {}, only.name, text);
  return acceptArguments(only.tool, args).invalid.length > 0 ? { ...emptyCall(only.tool), args } : undefined;
}

/** The one value that `text` would give if its other words meant nothing, as "I have a dentist on Friday" would. */
export function doubtfulIn(text: string, hearing: Hearing): Choice | undefined {
  const values = hearing.inHand.flatMap((tool) =>
    leavesOf(fill(text, tool, hearing, { maxForeignWords: MAX_FOREIGN_WORDS }).args),
  );
  return values.length === 1 && !INQUIRY.test(text) ? values[0]?.value : undefined;
}
