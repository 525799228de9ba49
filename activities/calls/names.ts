// What earlier results call the things that a call's identifiers stand for. A user confirms by the name, so no name is
// better than a doubtful one.

import type { Args } from '../../protocol/reply.js';
import type { Tool } from '../../protocol/tool.js';
import type { Store } from '../../store/store.js';
import { isObject, type JsonObject, parseJson } from '../../support/json.js';
import { schemaAt } from '../language/schema/arguments.js';
import { leavesOf } from '../language/schema/leaves.js';
import { wordsOfName } from '../language/schema/names.js';
import { clippedLine } from '../language/wording/literal.js';
import { isIdentifier } from './resolve/identifier.js';

const MAX_NAME = 80;
/** Only so many of the latest results are read, and so many characters of them parsed. */
const MAX_RESULTS = 100;
const MAX_CHARS = 12_000_000;
const MAX_IDS = 100;

const NAME_KEYS = ['name', 'display name', 'full name', 'title', 'label'];
const ID_KEY = /^(?:(.+) )?(?:id|uuid|guid|sid|identifier)s?$|^(.+) (?:number|no|nr|code)s?$/;
const WRAPPER = /^(data|results?|records?|rows|entries|values?|content|nodes?|edges|response|body|list)$/;
/** Things of different kinds share ids such as 7 or "A1". */
const isCommon = (id: string) => id.length < 5 || /^(\d{1,7}|\p{L}+)$/u.test(id);

const singular = (word: string) => word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch)es$|(?<!s)s$/, '');
const kindOf = (words = '') => singular(words.split(' ').at(-1) ?? '');
/** `getProductDetails` and `listOrdersByUser` give "get product" and "list orders". */
const subjectOf = (name: string) => wordsOfName(name).replace(/ (by|for|of|from|in) .*| (details?|info)$/g, '');

/** By the identifier's value as text. */
export async function namesOf(
  store: Store,
  conversationId: string,
  tool: Tool,
  args: Args,
): Promise<Record<string, string>> {
  const kinds = identifiersIn(tool, args);
  if (kinds.size === 0) return {};
  const names = new Map([...kinds.keys()].map((id) => [id, new Set<string>()]));
  let chars = 0;
  for (const call of await store.calls.list({ conversationId, status: 'ok', limit: MAX_RESULTS })) {
    const { body = '' } = (await store.calls.get(call.callId)) ?? {};
    // An escape in the JSON may hide an id.
    if (!body.includes('\\') && ![...kinds.keys()].some((id) => body.includes(id))) continue;
    chars += body.length;
    if (chars > MAX_CHARS) return {};
    for (const record of recordsIn(parseJson(body, String), subjectOf(call.tool))) {
      for (const { id, kind, name } of namingsIn(record, (id) => kinds.has(id))) {
        if (!isCommon(id) || kinds.get(id) === kind) names.get(id)?.add(name);
      }
    }
  }
  const agreed = [...names].filter(([, given]) => given.size === 1);
  return Object.fromEntries(agreed.map(([id, [name = '']]) => [id, clippedLine(name, MAX_NAME)]));
}

/** Each identifier with the kind of thing that it stands for. One that is also another argument's value is left out. */
function identifiersIn(tool: Tool, args: Args): Map<string, string> {
  const kinds = new Map<string, string | undefined>();
  for (const { keys, name, value } of leavesOf(args)) {
    const isId = typeof value !== 'boolean' && isIdentifier(name, schemaAt(tool, keys.join('.')), value);
    const [, before, numbered] = ID_KEY.exec(wordsOfName(name)) ?? [];
    const holder = keys.slice(0, keys.lastIndexOf(name)).findLast((key) => !/^\d+$/.test(key));
    const kind = isId ? kindOf(before ?? numbered ?? subjectOf(holder ?? tool.name)) : undefined;
    const id = String(value);
    kinds.set(id, kinds.has(id) && kinds.get(id) !== kind ? undefined : kind);
  }
  return new Map([...kinds].filter((entry): entry is [string, string] => entry[1] !== undefined).slice(0, MAX_IDS));
}

interface Found {
  fields: JsonObject;
  /** The words for what holds it: a key, or at the top the tool. */
  subject: string;
  /** Where it may be an entry of a map, its key and the words for that map. */
  entry?: { key: string; subject: string };
}

/** Not recursive, since a result may be nested deeper than the stack allows. */
function* recordsIn(result: unknown, subject: string): Generator<Found> {
  const stack: (Omit<Found, 'fields'> & { value: unknown })[] = [{ value: result, subject }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { value, subject } = next;
    if (Array.isArray(value)) for (const item of value) stack.push({ value: item, subject });
    if (!isObject(value)) continue;
    yield { ...next, fields: value };
    for (const [key, child] of Object.entries(value)) {
      if (typeof child !== 'object') continue;
      // The `items` of a list of orders are orders, and those of one order are not.
      const isWrapper = WRAPPER.test(key) || (key === 'items' && subject.endsWith('s'));
      stack.push({ value: child, subject: isWrapper ? subject : key, entry: { key, subject } });
    }
  }
}

/**
 * An order's `name` names the order's own id. Any other id in it, such as `user_id`, needs a
 * name of its own: `user_name`.
 */
function namingsIn({ fields, subject, entry }: Found, isWanted: (id: string) => boolean) {
  const scalars = Object.entries(fields).filter(([, value]) => typeof value === 'string' || typeof value === 'number');
  const isEntry = entry !== undefined && isWanted(entry.key);
  if (!isEntry && !scalars.some(([, value]) => isWanted(String(value)))) return [];
  const byWords = new Map(scalars.map(([key, value]) => [wordsOfName(key), value]));
  const nameAfter = (prefix: string) =>
    NAME_KEYS.map((key) => byWords.get(prefix + key))
      .filter((name) => typeof name === 'string')
      .find((name) => name.trim());
  const ids = [...byWords].flatMap(([words, value]) => {
    const [isId, before, numbered] = ID_KEY.exec(words) ?? [];
    return isId ? [{ id: String(value), of: before ?? numbered }] : [];
  });

  const isKeyed = isEntry || ids.some(({ id }) => id === entry?.key);
  const holder = wordsOfName(entry && isKeyed ? entry.subject : subject);
  const kind = kindOf(subjectOf(holder));
  // `parent_order_id` is another order's.
  const own = ids.filter(({ of }) => of === undefined || ` ${singular(subjectOf(holder))}`.endsWith(` ${of}`));
  const byKey = isEntry && own.length === 0 && !/\b(by|per)\b/.test(holder) ? [{ id: entry.key, of: undefined }] : [];
  return [...ids, ...byKey].flatMap((found) => {
    const isOwn = own.includes(found) || byKey.some((keyed) => keyed === found);
    const name = (found.of && nameAfter(`${found.of} `)) || (isOwn && nameAfter(''));
    return name ? [{ id: found.id, kind: found.of ? kindOf(found.of) : kind, name: name.trim() }] : [];
  });
}
