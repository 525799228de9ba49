// What a message means: calls, or else the tools that it may be for.
import type { Tool } from '../../../protocol/tool.js';
import { missingArguments } from '../../language/schema/arguments.js';
import { termsOf } from '../../language/search/terms.js';
import { readAnswer, readValue } from '../../language/values/index.js';
import { isShared } from '../../language/wording/open-parameters.js';
import { answersIn, collectedBy, misshapenIn } from './answers.js';
import { BLANK, CORRECTION, FOLLOW_UP, isQuestion, JOINT, LOOKUP, NEGATION } from './cues.js';
import { followUp } from './earlier.js';
import { type Filled, fill, hasValues } from './fill.js';
import type { Hearing } from './hearing.js';
import { foreignWordsIn } from './known-words.js';
import { type Request, requestsIn } from './requests.js';
import { isVerbatim, MAX_OFFERED } from './route.js';
import { slotsOf } from './slots.js';

/** A call, with the part of the message that it comes from. */
export interface Heard extends Filled {
  text: string;
}

/** Below this, words that would do as the answer to an open question are that answer, and no side question. */
const MIN_CONFIDENCE_OVER_ANSWER = 0.75;
const MAX_TOOLS_TRIED = 100;
const MAX_WORDS_TRIED = 8;
/** Any sentence may hold a number or a yes. */
const TELLING = ['code', 'choice', 'date', 'time'];

export function readMessage(message: string, hearing: Hearing): { calls: Heard[]; doubts: Tool[] } {
  const requests = requestsIn(hearing.catalog.tools, message, hearing.inHand, hearing).map((request) =>
    unlessDrop(unlessCorrection(request, hearing), hearing),
  );
  const calls = requests.flatMap((request) => serve(request, hearing).map((call) => ({ text: request.text, ...call })));
  if (calls.length > 0) return { calls, doubts: [] };
  const doubts = requests.flatMap(({ doubts = [] }) => doubts);
  if (hearing.inHand.length > 0) {
    const misshapen = misshapenIn(message, hearing);
    return misshapen
      ? { calls: [{ ...misshapen, text: message }], doubts: [] }
      : { calls, doubts: isObjection(message, hearing) ? [] : doubts };
  }
  const byValues = byValuesAlone(message, hearing);
  // In "I am ill, drop number R-1041" the label gives a lookup its value, and the other words still ask for something else.
  const isOutweighed =
    doubts.length > 0 &&
    byValues?.calls.some(({ tool, rest }) => foreignWordsIn(rest, [tool], hearing, 'none').length > 0);
  return byValues && !isOutweighed ? byValues : { calls, doubts };
}

/** In the middle of a booking, "I can't come on Tuesday" is about that booking, though alone it would cancel one. */
export const isObjection = (text: string, hearing: Hearing) =>
  NEGATION.test(text) &&
  hearing.inHand.some((tool) =>
    fill(text, tool, hearing).negated.some(({ readings }) =>
      [...readings.keys()].some(({ kind }) => kind !== 'choice'),
    ),
  );

/** In the middle of a booking, "drop the wash, make it the brakes" is very like cancelling one, but its values are this one's. */
function unlessCorrection(request: Request, hearing: Hearing): Request {
  const { text, route } = request;
  if (route?.tool.effect !== 'write' || !CORRECTION.test(text)) return request;
  const takes = (tool: Tool) => tool.effect === 'write' && hasValues(fill(text, tool, hearing));
  return hearing.inHand.some(takes) && !takes(route.tool) ? { text, doubts: [route.tool] } : request;
}

/** "Forget it" is like "forget my booking", and asks for nothing. "Cancel it" does, being in a tool's own words. */
function unlessDrop(request: Request, hearing: Hearing): Request {
  const { text, route, doubts = [] } = request;
  if (readAnswer(text, hearing) !== 'drop' || (route && isVerbatim(route))) return request;
  return foreignWordsIn(text, route ? [route.tool] : doubts, hearing).length > 0 ? { text } : request;
}

function serve({ text, route }: Request, hearing: Hearing): (Filled | Heard)[] {
  const inHand = valuesInHand(text, hearing);
  // "A day later" is about the open task's day, however like "how late are you open?" its words are.
  const isDay = hearing.inHand.length > 0 && readValue(text, { format: 'date' }, hearing) !== undefined;
  if (!route || isDay || isObjection(text, hearing)) return inHand;
  const isAllAnswer = ({ tool, rest }: Filled) =>
    hearing.inHand.includes(tool) &&
    rest !== BLANK.repeat(text.length) &&
    !LOOKUP.test(text) &&
    foreignWordsIn(rest, [tool], hearing).length === 0;
  const isSure = route.confidence >= MIN_CONFIDENCE_OVER_ANSWER || (route.named >= 0.5 && text.split(' ').length > 2);
  if (inHand.length > 0 && (!isSure || inHand.some(isAllAnswer))) return inHand;
  return newCalls(route.tool, text, hearing, route.isComplaint);
}

/** Values for what is open, or else for the latest read. Right after a side question, "and Friday?" carries that on. */
function valuesInHand(text: string, hearing: Hearing): Filled[] {
  const { calls = [], kind } = hearing.conversation.lastReply ?? {};
  const carriesOn = kind === 'answer' && calls.length > 0 && FOLLOW_UP.test(text) && text.endsWith('?');
  const followed = hearing.inHand.length === 0 || carriesOn ? followUp(text, hearing) : undefined;
  return followed ? [followed] : answersIn(text, hearing);
}

/** One call; or, as for "orders A-1001 and B-2002", one read for each value of a parameter that takes only one. */
export function newCalls(tool: Tool, text: string, hearing: Hearing, isComplaint?: boolean): Heard[] {
  const whole = { ...withKnown(fill(text, tool, hearing, { isComplaint }), hearing), text };
  const lacking = missingArguments(tool, whole.args).length;
  const parts = tool.effect === 'read' && lacking > 0 ? text.split(JOINT).filter((_, n) => n % 2 === 0) : [];
  const each = parts.map((part) => {
    const call = fill(part, tool, hearing);
    return { ...call, args: { ...whole.args, ...call.args }, text: part };
  });
  const areSeveral = each.length > 1 && each.every((call) => missingArguments(tool, call.args).length < lacking);
  return areSeveral ? each : [whole];
}

/**
 * "Which times are free?", in the middle of a booking, is about the day of that booking. And "13:00", after the free
 * times of a day, is on that day.
 */
function withKnown(call: Filled, { inHand, conversation }: Hearing): Filled {
  const { tool, args, hints } = call;
  const isChoosing = Object.keys(tool.override.choices ?? {}).some((name) => name in args || name in hints);
  const known = [
    ...(tool.effect === 'read'
      ? inHand.map((open) => ({ tool: open.name, args: collectedBy(open, conversation) }))
      : []),
    ...(isChoosing && conversation.lastReply?.calls.length ? conversation.lastCalls.slice(0, 1) : []),
  ];
  const missing = missingArguments(tool, args).filter((name) => !hints[name]);
  const shared = known.flatMap((other) =>
    Object.entries(other.args).filter(([name]) => missing.includes(name) && isShared(name, tool.name, other.tool)),
  );
  return { ...call, args: { ...Object.fromEntries(shared), ...args } };
}

/** "Where is A-1001?" and "a wash tomorrow" name no tool, but only some tools take such values. */
function byValuesAlone(text: string, hearing: Hearing) {
  const { tools } = hearing.catalog;
  const isTelling = ({ tool, args, hints }: Filled) =>
    slotsOf(tool).some(
      ({ name, kind, required }) => required && (name in args || name in hints) && TELLING.includes(kind),
    );
  const takers = (tools.length > MAX_TOOLS_TRIED || text.split(/\s+/).length > MAX_WORDS_TRIED ? [] : tools)
    .map((tool) => ({ ...fill(text, tool, hearing, { maxForeignWords: 0 }), text }))
    .filter((call) => hasValues(call) && isTelling(call));
  const isLookup = ({ tool, args }: Filled) =>
    tool.effect === 'read' &&
    missingArguments(tool, args).length === 0 &&
    slotsOf(tool).some(({ name, kind }) => kind === 'code' && name in args);
  const lookups = takers.filter(isLookup);
  if (lookups.length === 1) return { calls: lookups, doubts: [] };
  const [only, another] = takers;
  const isPlain = only && !another && !isQuestion(text) && termsOf(only.rest).length === 0;
  if (isPlain && only.tool.settings.confirm === 'user')
    return { calls: newCalls(only.tool, text, hearing), doubts: [] };
  return takers.length > 0 && takers.length <= MAX_OFFERED
    ? { calls: [], doubts: takers.map(({ tool }) => tool) }
    : undefined;
}
