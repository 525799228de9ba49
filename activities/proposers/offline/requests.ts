// What a message asks for: new tools, and the words that are left for the open tasks.
import type { Tool } from '../../../protocol/tool.js';
import { termsOf } from '../../language/search/terms.js';
import type { Speaker } from '../../language/values/index.js';
import { ALSO, ASKS_IF_DONE, INQUIRY, isQuestion, JOINT, LOOKUP, NEGATION, WHAT_IF } from './cues.js';
import { hasExamples } from './examples.js';
import { doubtsAmong, isVerbatim, MAX_OFFERED, type Route, routesFor } from './route.js';

export interface Request {
  text: string;
  /** Missing where the text is for the tools in hand, or for none. */
  route?: Route;
  /** In place of a route, the tools that it may be for. */
  doubts?: Tool[];
}

/** It takes more to split a message in two than to route it whole. */
const MIN_CONFIDENCE_OF_PART = 0.45;
/** Beside another request, words that are less like an example are mostly a remark: "I need it tomorrow. Is it ready?" */
const MIN_CLOSENESS_OF_REQUEST = 0.7;
const MAX_PARTS = 8;

/** Neither "don't close my account" nor, where nothing would confirm it, "what if I close it?" asks for the write. */
function isUnwanted(route: Route, text: string): boolean {
  const { tool, isComplaint } = route;
  if (tool.effect === 'read') return false;
  // "Unblock my card" is very like "block my card", which only a confirmation would bring to light.
  const isRash = INQUIRY.test(text) || (hasExamples(tool) && !isVerbatim(route));
  return (NEGATION.test(text) && !isComplaint) || (tool.settings.confirm === 'none' && isRash);
}

const mayBeRemark = ({ tool, named }: Route, text: string) =>
  hasExamples(tool) &&
  (named < MIN_CLOSENESS_OF_REQUEST || termsOf(text).length === 0) &&
  !INQUIRY.test(text.trim()) &&
  !ALSO.test(text) &&
  !(tool.effect === 'read' && isQuestion(text) && termsOf(text).length > 0);

/** With no route if the text could as well be about a tool in hand. */
function requestIn(tools: readonly Tool[], text: string, inHand: Tool[], speaker: Speaker): Request {
  const routes = routesFor(tools, text, speaker);
  const [best] = routes;
  if (!best || inHand.includes(best.tool)) return { text };
  const isQuestionOfItsOwn = (INQUIRY.test(text) || LOOKUP.test(text)) && best.named > 0;
  const fitsInHand = routes.some(({ tool, coverage }) => inHand.includes(tool) && coverage >= best.coverage);
  if (fitsInHand && !isQuestionOfItsOwn) return { text };
  // With examples, the likelier reading of a negation is a complaint in other words, such as "my gears won't shift".
  if (isUnwanted(best, text)) return hasExamples(best.tool) ? { text, doubts: [best.tool] } : { text };
  // "Did you fix my brakes?" has the words of "can you fix my brakes?", and asks for no write. Nor does "how long does it take?".
  const onlyAsks = ASKS_IF_DONE.test(text) || WHAT_IF.test(text) || (INQUIRY.test(text) && best.isInquiry === false);
  if (best.tool.effect === 'write' && onlyAsks) {
    const reads = routes.filter(({ tool }) => tool.effect === 'read').slice(0, MAX_OFFERED - 1);
    return { text, doubts: [...reads, best].map(({ tool }) => tool) };
  }
  const others = routes.filter(({ tool }) => !inHand.includes(tool));
  const doubts = doubtsAmong(others) ?? (inHand.length > 0 && mayBeRemark(best, text) ? [best.tool] : undefined);
  return doubts ? { text, doubts } : { text, route: best };
}

/** Splits a message where a part of it asks for another tool than the part before. */
export function requestsIn(tools: readonly Tool[], message: string, inHand: Tool[], speaker: Speaker): Request[] {
  const whole = [requestIn(tools, message, inHand, speaker)];
  const pieces = message.split(JOINT);
  if (pieces.length === 1 || pieces.length > 2 * MAX_PARTS) return whole;

  const requests: Request[] = [];
  for (let n = 0; n < pieces.length; n += 2) {
    const text = pieces[n] as string;
    const found = requestIn(tools, text, inHand, speaker).route;
    const last = requests.at(-1);
    const isRequest = found && !mayBeRemark(found, text) && (!last || found.confidence >= MIN_CONFIDENCE_OF_PART);
    const route = isRequest ? found : undefined;
    // "List the stores and their addresses" is one request, even where some other tool is about addresses.
    const carriesOn = last?.route && !requestIn(tools, text, [last.route.tool], speaker).route;
    if (last && (!route || carriesOn)) last.text += pieces[n - 1] + text;
    else requests.push({ text, route });
  }
  const routed = requests.filter(({ route }) => route).length;
  return routed > 1 || (routed === 1 && inHand.length > 0 && requests.length > 1) ? requests : whole;
}
