// A large result stays in the store. The model is shown a shortened view, and has a tool to read the rest.

import type { Tool } from '../../protocol/tool.js';
import type { Store } from '../../store/store.js';
import { atPointer, isObject, parseJson, textOf, toJson, toText } from '../../support/json.js';
import { head } from '../../support/text.js';
import { builtinName, builtinTool } from './builtin.js';
import { shorten } from './shorten.js';

const READ_RESULT = 'read_result';
const PAGE_CHARACTERS = 8000;

/** JSON as its value, and anything else as the text it is. */
const contentOf = (body: string): unknown => parseJson(body) ?? body;

interface Viewing {
  callId: string;
  maxChars: number;
  builtins?: readonly Tool[];
}

export function viewOf(body: string, { callId, maxChars, builtins = [] }: Viewing): string {
  if (body.length <= maxChars) return body;
  const reader = builtinName(builtins, READ_RESULT);
  const note = `[Shortened from ${body.length} characters. For more, call ${reader} with callId "${callId}".]\n`;
  const room = maxChars - note.length;
  const content = contentOf(body);
  return note + (typeof content === 'string' ? head(content, room) : shorten(content, room));
}

export function readResultTool(store: Store): Tool {
  return builtinTool({
    name: READ_RESULT,
    description: 'Reads more of a result that was shown shortened, a page at a time.',
    parameters: {
      type: 'object',
      properties: {
        callId: { type: 'string', description: 'From the note above the shortened result' },
        path: { type: 'string', description: 'JSON Pointer to the part to read, such as /orders/12/lines' },
        search: { type: 'string', description: 'Only the items, keys or lines of that part that hold this text' },
        offset: { type: 'integer', minimum: 0, description: 'How many items, keys or characters to skip' },
      },
      required: ['callId'],
    },
    async run({ callId, path, search, offset }, { conversationId }) {
      const call = await store.calls.get(String(callId));
      if (call?.conversationId !== conversationId || call.body === undefined) {
        throw new Error('This conversation has no result with that callId.');
      }
      const part = atPointer(
        contentOf(call.body),
        textOf(path)
          .replace(/^\/?(?=.)/, '/')
          .replace(/\/$/, ''),
      );
      if (part === undefined) throw new Error('The result has nothing at that path.');
      return pageOf(part, textOf(search).toLowerCase(), Number(offset ?? 0));
    },
  });
}

function pageOf(part: unknown, search: string, offset: number): string {
  const isWanted = (value: unknown) => !search || toText(value).toLowerCase().includes(search);
  const footer = (end: number, total: number, unit: string) =>
    end < total ? `\n[${total - end} more ${unit}: go on with offset ${end}.]` : '';

  if (!Array.isArray(part) && !isObject(part)) {
    const text = toText(part).split('\n').filter(isWanted).join('\n');
    const page = head(text.slice(offset), PAGE_CHARACTERS);
    return (page || 'Nothing is there.') + footer(offset + page.length, text.length, 'characters');
  }

  const entries = Object.entries(part).filter(isWanted);
  const lines: string[] = [];
  let room = PAGE_CHARACTERS;
  for (const [key, value] of entries.slice(offset)) {
    // In a search, a list within the part shows its matching items rather than its first ones.
    const shown = search && Array.isArray(value) && value.some(isWanted) ? value.filter(isWanted) : value;
    const line = `${toJson(key)}: ${shorten(shown, PAGE_CHARACTERS)}`;
    if (lines.length > 0 && line.length > room) break;
    lines.push(line);
    room -= line.length + 1;
  }
  return (lines.join('\n') || 'Nothing is there.') + footer(offset + lines.length, entries.length, 'entries');
}
