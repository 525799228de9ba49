// Puts marks in the place of private values. It stores nothing: vault.ts keeps what it has numbered.

import { randomInt } from 'node:crypto';
import { LosslessNumber } from 'lossless-json';
import { isPersonalKind } from '../../protocol/config/checks.js';
import type { Config } from '../../protocol/config/index.js';
import { type Batch, kindOfMark, marksOf } from '../../protocol/private.js';
import { parseJson, toJson } from '../json.js';
import { createYielder } from '../yielder.js';
import { findDetails, replaceSpans } from './find.js';
import type { Span } from './fold.js';
import { KnownValues } from './known.js';

export type PrivateKinds = NonNullable<Config['private']>;

/** Each built-in kind has an @ or seven digits. This spares most strings of a large result the search. */
const mayHoldDetail = (text: string) => text.length > 256 || /[@＠]|^(?:\P{Nd}*\p{Nd}){7}/u.test(text);
const MAX_LABEL_LENGTH = 64;
/** Where the numbers of unseen marks may begin. With a seventh digit, `redact` would take one for a phone number. */
const UNSEEN_RANGE = [100_000, 900_000] as const;

/** One text is searched in one go, and every marker of a conversation begins by learning all its values. */
const MAX_RESULT_TEXT = 2_000_000;
const MAX_KEPT_VALUES = 100_000;
/** About as deep as a value can be written again without overflowing the stack. */
const MAX_DEPTH = 1000;

/** Its message is the limit that the result is over. */
export class TooMuchToMark extends Error {}

/** Work that asks for each of its texts to be marked, so that it can run at once or in slices. */
type Walk<Value> = Generator<[text: string, key?: string], Value, string>;

export class Marker {
  /** Every value that it has marked, by its mark. */
  readonly met = new Map<string, string>();
  readonly counts: Map<string, number>;
  readonly #marks = new Map<string, string>();
  readonly #values = new Map<string, string>();
  readonly #known = new KnownValues();
  readonly #builtIn;
  readonly #patterns;
  readonly #anyMark: RegExp;

  /** A mark that is in the text already loses its number, and so its meaning, unless `trusts` vouches for it. */
  constructor(
    kinds: PrivateKinds,
    batches: Batch[],
    private readonly trusts: (mark: string) => boolean,
    private readonly unseen = false,
  ) {
    this.#builtIn = Object.keys(kinds).filter(isPersonalKind);
    this.#patterns = Object.entries(kinds).flatMap(([kind, { pattern }]) =>
      pattern ? { kind, pattern: new RegExp(pattern, `${pattern.flags}g`) } : [],
    );
    this.#anyMark = marksOf(Object.keys(kinds));
    this.counts = new Map(Object.entries(batches.at(-1)?.counts ?? {}));
    for (const { values } of batches) for (const [mark, value] of Object.entries(values)) this.#learn(mark, value);
  }

  #learn(mark: string, value: string): string {
    this.#marks.set(`${kindOfMark(mark)} ${value}`, mark);
    this.#values.set(mark, value);
    this.#known.add(value, mark);
    return mark;
  }

  /** The one mark of this value. */
  markOf(kind: string, value: string): string {
    const mark = this.#marks.get(`${kind} ${value}`) ?? this.#learn(this.#next(kind), value);
    this.met.set(mark, value);
    return mark;
  }

  #next(kind: string): string {
    const series = this.unseen ? `${kind} unseen` : kind;
    let count = this.counts.get(series) ?? (this.unseen ? randomInt(...UNSEEN_RANGE) : 0);
    do count++;
    while (this.#values.has(`[${kind}#${count}]`));
    this.counts.set(series, count);
    return `[${kind}#${count}]`;
  }

  /** `key` is the name under which JSON holds the text. Like a label before it, that can say what a number is. */
  text(text: string, key = ''): string {
    const marks = text.match(this.#anyMark);
    if (!marks) return this.#unmarked(text, key);
    const pieces = text.split(this.#anyMark).map((piece, at) => this.#unmarked(piece, key) + this.#given(marks[at]));
    return pieces.join('');
  }

  #given(mark: string | undefined): string {
    if (!mark) return '';
    if (!this.trusts(mark)) return `[${kindOfMark(mark)}]`;
    const value = this.#values.get(mark);
    return value === undefined ? mark : this.markOf(kindOfMark(mark), value);
  }

  #unmarked(text: string, key: string): string {
    const builtIn = mayHoldDetail(text) ? this.#builtIn : [];
    const label =
      builtIn.length > 0 && key.length <= MAX_LABEL_LENGTH ? key.replace(/[_-]|(?<=\p{Ll})(?=\p{Lu})/gu, ' ') : '';
    const details = findDetails(text, builtIn, { patterns: this.#patterns, label });
    const again = this.#known
      .in(text)
      .map(({ mark, ...span }) => ({ ...span, kind: kindOfMark(mark), value: this.#values.get(mark) ?? '' }));
    return replaceSpans(text, longestOf([...details, ...again]), ({ kind, value }) => this.markOf(kind, value));
  }

  /** Marks strings, numbers and keys at any depth. Gives the very same value if it holds nothing private. */
  json<Value>(value: Value, key = ''): Value {
    return this.#run(walkJson(value, key));
  }

  /** A text that may be JSON, or end in it. Its escapes would hide a value, and a bare mark would break its numbers. */
  body(text: string): string {
    return this.#run(walkBody(text));
  }

  /** As `body`, for a text of any size: it lets the process do other work meanwhile, or throws `TooMuchToMark`. */
  async result(body: string): Promise<string> {
    const [walk, yieldIfDue] = [walkBody(body), createYielder()];
    const room = Math.max(MAX_KEPT_VALUES, this.#values.size);
    let step = walk.next();
    while (!step.done) {
      if (step.value[0].length > MAX_RESULT_TEXT) throw new TooMuchToMark('2 million characters in one text');
      const marked = this.text(...step.value);
      if (this.#values.size > room) throw new TooMuchToMark('100,000 private values in a conversation');
      await yieldIfDue();
      step = walk.next(marked);
    }
    return step.value;
  }

  #run<Value>(walk: Walk<Value>): Value {
    let step = walk.next();
    while (!step.done) step = walk.next(this.text(...step.value));
    return step.value;
  }
}

function* walkJson<Value>(value: Value, key: string, depth = 0): Walk<Value> {
  if (typeof value === 'string' || typeof value === 'number' || value instanceof LosslessNumber) {
    const text = String(value);
    const marked = yield [text, key];
    return marked === text ? value : (marked as Value);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw new RangeError('The value is nested too deeply.');
  let isChanged = false;
  const entries: [string, unknown][] = [];
  const isList = Array.isArray(value);
  for (const name of Object.keys(value)) {
    const child: unknown = Reflect.get(value, name);
    const entry: [string, unknown] = [
      isList ? name : yield [name],
      yield* walkJson(child, isList ? key : name, depth + 1),
    ];
    isChanged ||= entry[0] !== name || entry[1] !== child;
    entries.push(entry);
  }
  if (!isChanged) return value;
  return (isList ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Value;
}

function* walkBody(text: string): Walk<string> {
  const start = /^\s*["[]/.test(text) ? 0 : Math.max(0, text.indexOf('{'));
  const [lead, json] = [text.slice(0, start), text.slice(start)];
  const parsed = parseJson(json);
  if (parsed === undefined) return yield [text];
  try {
    const marked = yield* walkJson(parsed, '');
    return (yield [lead]) + (marked === parsed ? json : toJson(marked));
  } catch {
    // It is nested too deeply.
    return yield [text];
  }
}

/** In the order of the text. Of spans that overlap, the longer stands, or else the one that was listed first. */
function longestOf<Found extends Span>(spans: Found[]): Found[] {
  const kept: Found[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (!last || span.start >= last.end) kept.push(span);
    else if (span.end - span.start > last.end - last.start) kept[kept.length - 1] = span;
  }
  return kept;
}
