// Parses a configuration's YAML, or its JSON, in time that grows no faster than the text.
// `js-yaml` is quicker, but cannot tell where a key stands, and calls most slips bad indentation.
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  visit,
  type YAMLMap,
} from 'yaml';
import type { Path } from './config-faults.js';
import { messageOf, UsageError } from './errors.js';

export const MAX_CHARACTERS = 1024 * 1024;
export const MAX_DEPTH = 64;
const MAX_ENTRIES = 10_000;
const TOO_DEEP = `It nests over ${MAX_DEPTH} levels`;

/** What is usually behind a line that does not parse. */
const SLIPS: [sign: RegExp, advice: string][] = [
  [/^```/, 'Remove the Markdown fence.'],
  [/^\s*\/[/*]/, 'A comment starts with #.'],
  [/\u00a0/, 'The line has a no-break space: type a plain one.'],
  [/\$\{|\{\{/, 'Put quotes around a value that holds braces.'],
];

/** The error for a problem at an offset of the text. */
type Refuse = (offset: number, problem: string) => UsageError;

export function parseYaml(file: string, text: string) {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const at = (offset: number) => {
    const { line, col } = lines.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  const refuse: Refuse = (offset, problem) => new UsageError(`${at(offset)}: ${problem}.`);

  // The library's own check for a repeated key compares each key with every other.
  const composer = new Composer({ merge: true, stringKeys: true, uniqueKeys: false });
  const [document, another] = composer.compose(tokensOf(text, new Parser(lines.addNewLine), refuse), true);
  const [fault] = document ? [...document.errors, ...document.warnings] : [];
  if (fault) {
    // A key that a no-break space follows is read as text, and the parser stumbles only at a later line.
    const glued = /^ *(- )?[\w-]+:\u00a0/m.exec(text.slice(0, fault.pos[0]));
    const offset = glued?.index ?? fault.pos[0];
    const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
    const [, advice] = SLIPS.find(([sign]) => sign.test(line)) ?? [];
    // After a colon the library quotes the text, which may hold a secret.
    const problem = fault.code === 'NON_STRING_KEY' ? 'A key must be text' : fault.message.replace(/:.*/s, '');
    throw new UsageError([`${at(offset)}: ${problem}.`, advice].join(' ').trim());
  }
  if (another) throw refuse(another.range[0], 'A configuration is one YAML document');
  if (!document?.contents) throw new UsageError(`${file} is empty. To run on the defaults alone, write {} in it.`);

  writeOutAliases(document, refuse);
  try {
    return { value: document.toJS() as unknown, placeOf: (path: Path) => at(offsetOf(document.contents, path) ?? 0) };
  } catch (cause) {
    throw new UsageError(`${file}: ${messageOf(cause).replace(/:.*/s, '')}.`);
  }
}

/** The library has no limits of its own and reads on after an error, so it is fed one lexeme at a time. */
function* tokensOf(text: string, parser: Parser, refuse: Refuse): Generator<CST.Token> {
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return;
    }
    // The stack also holds the document and the innermost value.
    if (parser.stack.length > MAX_DEPTH + 2) throw refuse(parser.offset - 1, TOO_DEEP);
    const open = parser.stack.at(-1);
    // A last comma or comment is an item too.
    if (open && 'items' in open && open.items.length > MAX_ENTRIES + 1) {
      throw refuse(open.offset, `This has over ${MAX_ENTRIES.toLocaleString('en')} entries`);
    }
  }
  yield* parser.end();
}

/** Puts each anchored node in the place of its aliases, for which the library would search the document every time. */
function writeOutAliases(document: Document, refuse: Refuse): void {
  const anchored = new Map<string, Node>();
  let size = 0;
  visit(document, {
    Node(_, node, ancestors) {
      size += (isScalar(node) && node.source?.length) || 1;
      const offset = startOf(node) ?? 0;
      if (size > MAX_CHARACTERS) throw refuse(offset, 'With its aliases written out, the file is over 1 MiB');
      // A level of keys is two ancestors: the map and the pair.
      if (ancestors.length > 2 * MAX_DEPTH + 1) throw refuse(offset, TOO_DEEP);
      if (isAlias(node)) {
        if (!anchored.has(node.source))
          throw refuse(offset, 'This alias has no anchor. Quote a value that starts with *');
        return anchored.get(node.source);
      }
      if (isMap(node)) checkKeys(node, refuse);
      if (node.anchor) anchored.set(node.anchor, node);
      // The node is visited again for each alias, when its name may have passed to a later one.
      node.anchor = undefined;
      return undefined;
    },
  });
}

function checkKeys({ items }: YAMLMap, refuse: Refuse): void {
  const seen = new Set<string>();
  for (const { key } of items) {
    const name = String(key);
    if (seen.has(name) && name !== '<<') throw refuse(startOf(key) ?? 0, 'Map keys must be unique');
    seen.add(name);
  }
}

const startOf = (node: unknown) => (isNode(node) ? node.range?.[0] : undefined);

function offsetOf(node: unknown, [key, ...rest]: Path): number | undefined {
  if (isSeq(node) && typeof key === 'number') return offsetOf(node.items[key], rest) ?? startOf(node.items[key]);
  if (!isMap(node)) return undefined;
  const pair = node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
  return pair && (offsetOf(pair.value, rest) ?? startOf(pair.key));
}
