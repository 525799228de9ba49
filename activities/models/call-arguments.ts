// A call's arguments as servers really send them: absent, `null`, encoded twice, or run together with the next call's.
import { parseJson } from '../../support/json.js';

/** A string of a JSON text, whole or cut off. Searching with it, rather than parsing, lets numbers keep their digits. */
export const JSON_STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
const TOKEN = new RegExp(String.raw`${JSON_STRING}|null|[{}[\]]`, 'g');

/** For no arguments, servers send nothing or `null`. Some encode the object twice. */
export function objectIn(json: string): string {
  const value = json.trim() ? parseJson(json) : null;
  if (typeof value === 'string') return objectIn(value);
  return value === null ? '{}' : json;
}

/**
 * The arguments of each call in `text`, which holds several where a server gives all calls one index and id. Empty
 * arguments beside others only stand in for them. Text that is not a row of JSON values is left whole.
 */
export function separated(text: string): string[] {
  const values: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (depth !== 0) continue;
    values.push(text.slice(start, index + token.length).trim());
    start = index + token.length;
  }
  if (values.length < 2 || text.slice(start).trim() || values.some((json) => parseJson(json) === undefined))
    return [text];
  const given = values.filter((json) => !/^\s*\{\s*\}\s*$/.test(objectIn(json)));
  return given.length > 0 ? given : ['{}'];
}
