// What a message asks for: new tools, and the words that are left for the open tasks.
import type { Tool } from '../../../protocol/tool.js';
import { INQUIRY, JOINT, LOOKUP, NEGATION } from './cues.js';
import { type Route, routesFor } from './route.js';

export interface Request {
  text: string;
  /** Missing where the text is for the tools in hand, or for none. */
  route?: Route;
}

/** It takes more to split a message in two than to route it whole. */
const MIN_CONFIDENCE_OF_PART = 0.45;
const MAX_PARTS = 8;

/** Neither "don't close my account" nor, where nothing would confirm it, "what if I close it?" asks for the write. */
const isUnwanted = ({ effect, settings }: Tool, text: string) =>
  effect === 'write' && (NEGATION.test(text) || (settings.confirm === 'none' && INQUIRY.test(text)));

/** The best route, unless the text could as well be about a tool in hand. */
function newRoute(tools: readonly Tool[], text: string, inHand: Tool[]): Route | undefined {
  const routes = routesFor(tools, text);
  const [best] = routes;
  if (!best || inHand.includes(best.tool) || isUnwanted(best.tool, text)) return undefined;
  const isQuestionOfItsOwn = (INQUIRY.test(text) || LOOKUP.test(text)) && best.named > 0;
  const fitsInHand = routes.some(({ tool, coverage }) => inHand.includes(tool) && coverage >= best.coverage);
  return fitsInHand && !isQuestionOfItsOwn ? undefined : best;
}

/** Splits a message where a part of it asks for another tool than the part before. */
export function requestsIn(tools: readonly Tool[], message: string, inHand: Tool[]): Request[] {
  const whole = [{ text: message, route: newRoute(tools, message, inHand) }];
  const pieces = message.split(JOINT);
  if (pieces.length === 1 || pieces.length > 2 * MAX_PARTS) return whole;

  const requests: Request[] = [];
  for (let n = 0; n < pieces.length; n += 2) {
    const text = pieces[n] as string;
    const found = newRoute(tools, text, inHand);
    const last = requests.at(-1);
    const route = found && (!last || found.confidence >= MIN_CONFIDENCE_OF_PART) ? found : undefined;
    // "List the stores and their addresses" is one request, even where some other tool is about addresses.
    const carriesOn = last?.route && !newRoute(tools, text, [last.route.tool]);
    if (last && (!route || carriesOn)) last.text += pieces[n - 1] + text;
    else requests.push({ text, route });
  }
  const routed = requests.filter(({ route }) => route).length;
  return routed > 1 || (routed === 1 && inHand.length > 0 && requests.length > 1) ? requests : whole;
}
