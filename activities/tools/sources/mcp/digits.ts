// The MCP client reads and writes plain JSON, which rounds an integer past 2^53. So a value that holds one passes
// through the client as JSON text under a key of ours, and is a value again on the wire.
import type { Args } from '../../../../protocol/reply.js';
import { childOf, hasTooManyValues, isObject, objectOf, parseJson, textOf, toJson } from '../../../../support/json.js';

const EXACT = 'errand/exact';
/** An integer that a double would round, or a timestamp whose trailing zeros it would drop. */
const LONG_NUMBER = /\d{16}|\d{10}\./;

/** The part of a call's `params` that holds its arguments. `exact` is the same, with long integers as numbers. */
export function packArguments(args: Args, exact: unknown) {
  const text = toJson(exact);
  return { arguments: args, ...(text !== toJson(args) && { _meta: { [EXACT]: text } }) };
}

/** A message as the client wrote it, made into what the server is sent. */
export function unpackArguments(json: string): string {
  if (!json.includes(EXACT)) return json;
  const message = objectOf(JSON.parse(json));
  const params = objectOf(message.params);
  const { [EXACT]: exact, ..._meta } = objectOf(params._meta);
  if (typeof exact !== 'string') return json;
  return toJson({ ...message, params: { ...params, _meta, arguments: parseJson(exact) } });
}

/** The code of the error that takes the place of an answer with too many values. */
export const TOO_MANY_VALUES = -31_413;

/** Finds a response's id with no parsing, where servers put it: before or after all that is nested. */
const LEADING_ID = /^\{(?:"jsonrpc":"2\.0",)?"id":(\d+),(?:"jsonrpc":"2\.0",)?"result":/;
const TRAILING_ID = /^\{(?:"jsonrpc":"2\.0",)?"result":.*,"id":(\d+)(?:,"jsonrpc":"2\.0")?\}$/;

/** Fails the one call that the message answers. With no id to tell which, `onTooLarge` must end them all. */
function refusalOf(json: string, onTooLarge: () => void): string {
  const ends = (json.slice(0, 100) + json.slice(-100)).replace(/\s/g, '');
  const id = (LEADING_ID.exec(ends) ?? TRAILING_ID.exec(ends))?.[1];
  if (id === undefined) onTooLarge();
  return id ? toJson({ jsonrpc: '2.0', id: Number(id), error: { code: TOO_MANY_VALUES, message: 'Too large' } }) : '';
}

/** A message as the server wrote it, made into what the client reads. The client would parse one of any size. */
export function packResult(json: string, onTooLarge: () => void): string {
  if (hasTooManyValues(json)) return refusalOf(json, onTooLarge);
  if (!json.includes('"structuredContent"') || !LONG_NUMBER.test(json)) return json;
  const message = objectOf(parseJson(json));
  const { result } = message;
  if (!isObject(result) || result.structuredContent === undefined) return json;
  return toJson({
    ...message,
    result: { ...result, structuredContent: { [EXACT]: toJson(result.structuredContent) } },
  });
}

export const unpackResult = (structured: unknown): string => textOf(childOf(structured, EXACT)) || toJson(structured);

/** Packs the results in a stream that has a message a line: stdio, or server-sent events. Holds back an unended line. */
export function linePacker(onTooLarge: () => void): (chunk: string) => string {
  let held = '';
  return (chunk) => {
    const end = Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r')) + 1;
    const lines = end > 0 ? held + chunk.slice(0, end) : '';
    held = (end > 0 ? '' : held) + chunk.slice(end);
    return lines.replace(/\{[^\r\n]*/g, (json) => packResult(json, onTooLarge));
  };
}
