// The keywords that bound a value. Each is compiled on its own and when first needed, so a flawed one costs only itself.
import { Ajv } from 'ajv';
import formats from 'ajv-formats';
import type { Schema } from '../../../protocol/tool.js';

export const ASSERTIONS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'uniqueItems',
];

type Test = (value: unknown) => boolean;

const tests = new Map<string, Test>();
let ajv: Ajv | undefined;

function compile(keyword: string, rule: unknown): Test {
  ajv ??= formats.default(
    new Ajv({ strict: false, logger: false, meta: false, validateSchema: false, multipleOfPrecision: 6 }),
  );
  try {
    if (keyword === 'pattern') return matcherOf(String(rule));
    // Ajv's `url` refuses any host that is not public.
    if (keyword === 'format' && rule === 'url') return (value) => typeof value !== 'string' || URL.canParse(value);
    // APIs that say `time` mostly mean a time of day, with no zone.
    return ajv.compile({ [keyword]: keyword === 'format' && rule === 'time' ? 'iso-time' : rule });
  } catch {
    return () => true;
  }
}

function matcherOf(pattern: string): Test {
  // Unicode mode refuses escapes that other dialects allow, such as `\_`, so it is used only where it is needed.
  const expression = new RegExp(pattern, /\\p\{|\\u\{|[\u{10000}-\u{10ffff}]/iu.test(pattern) ? 'u' : '');
  const isForeign = /\\[AZzQh]|\[\[:/.test(pattern);
  return (value) => isForeign || typeof value !== 'string' || expression.test(value);
}

export function withinBounds(schema: Schema, value: unknown): boolean {
  return [...ASSERTIONS, 'pattern', 'format'].every((keyword) => {
    const rule = schema[keyword];
    if (rule === undefined) return true;
    const key = `${keyword}:${rule}`;
    const test = tests.get(key) ?? compile(keyword, rule);
    tests.set(key, test);
    return test(value);
  });
}
