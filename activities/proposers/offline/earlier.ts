// Values that a message takes from what came before it: "and tomorrow?", "cancel it".
import type { Choice } from '../../../protocol/policy.js';
import type { Tool } from '../../../protocol/tool.js';
import { objectOf, parseJson } from '../../../support/json.js';
import { missingArguments, withValueAt } from '../../language/schema/arguments.js';
import { leavesOf } from '../../language/schema/leaves.js';
import { wordsOfName } from '../../language/schema/names.js';
import { isAmong, termsOf } from '../../language/search/terms.js';
import { isIdentifier } from './candidates.js';
import { FOLLOW_UP, PRONOUN } from './cues.js';
import { type Filled, fill, hasValues } from './fill.js';
import type { Hearing } from './hearing.js';
import { type Slot, slotsOf } from './slots.js';

const MAX_RESULT_LENGTH = 20_000;
const MAX_OFFERED = 10;

/** "And tomorrow?": new values, and nothing else, for a write that was just refused or the latest read that takes them. */
export function followUp(text: string, hearing: Hearing): Filled | undefined {
  const { catalog, conversation } = hearing;
  const news = text.replace(FOLLOW_UP, '').replace(/\?$/, '');
  const callOf = (tool: Tool, askedInWords?: string[]) => {
    const call = fill(news, tool, hearing, { askedInWords, maxForeignWords: 0 });
    return { ...call, rest: text.replace(news, () => call.rest) };
  };
  const refused = (conversation.lastReply?.calls ?? [])
    .filter(({ status }) => status === 'denied' || status === 'failed')
    .flatMap(({ tool: name, args }) => {
      const tool = catalog.find(name);
      // The old values are sent again only if the user sees them first.
      const call = tool?.settings.confirm === 'user' ? callOf(tool) : undefined;
      return call && hasValues(call) ? { ...call, args: { ...args, ...call.args } } : [];
    });
  const tools = conversation.lastCalls.flatMap(({ tool }) => catalog.find(tool) ?? []);
  const typed = refused[0] ?? tools.map((tool) => callOf(tool)).find(hasValues);
  const [latest] = tools;
  if (typed || !latest || !FOLLOW_UP.test(text)) return typed;
  const [only, another] = slotsOf(latest).filter(({ kind, required }) => kind === 'text' && required);
  return only && !another ? [callOf(latest, [only.name])].find(hasValues) : undefined;
}

/** The values of a result's fields that are named as the parameter is. A bare `id` could be anything's. */
function valuesFor({ words }: Slot, result: string): Choice[] {
  const leaves = result.length > MAX_RESULT_LENGTH ? [] : leavesOf(parseJson(result, String));
  return leaves.filter(({ name }) => words !== 'id' && wordsOfName(name) === words).map(({ value }) => value);
}

/**
 * "It" is the one thing that the latest result is about. With no such word, or several things, they are only offered.
 * `results` gives the conversation's latest results, newest first.
 */
export async function withReferent(call: Filled, text: string, results: () => Promise<Result[]>): Promise<Filled> {
  const { tool, hints } = call;
  const missing = missingArguments(tool, call.args);
  const lacking = slotsOf(tool).filter((slot) => missing.includes(slot.name) && !hints[slot.name]);
  const [slot, another] = lacking.filter((slot) => slot.kind === 'code' || isIdentifier(slot));
  if (!slot || another) return call;
  const found = (await results()).map((result) => [...valuesFor(slot, result.body), ...ownIdOf(slot, result)]);
  const [only, second] = new Set(found[0]);
  if (only !== undefined && second === undefined && PRONOUN.test(text))
    return { ...call, args: withValueAt(tool, call.args, slot.name, only) };
  const readings = [...new Set(found.flat())].slice(0, MAX_OFFERED);
  return readings.length > 0 ? { ...call, hints: { ...hints, [slot.name]: { readings } } } : call;
}

export interface Result {
  tool: string;
  body: string;
}

/** The `id` that `createOrder` gives is an `orderId`, and the `id` of `cancelOrder`. */
function ownIdOf({ nameTerms }: Slot, { tool, body }: Result): Choice[] {
  const isItsSubject = termsOf(tool)
    .slice(1)
    .some((term) => isAmong(nameTerms, term));
  const { id } = isItsSubject && body.length <= MAX_RESULT_LENGTH ? objectOf(parseJson(body, String)) : {};
  return typeof id === 'string' ? [id] : [];
}
