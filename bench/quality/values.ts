// How many labelled dates, numbers and yes/no answers the rules read right, and whether they read any wrong.
import { join } from 'node:path';
import { readValue } from '../../activities/language/values/index.js';
import type { Schema } from '../../protocol/tool.js';
import { readText } from '../../support/read-text.js';

const SCHEMAS = {
  date: { type: 'string', format: 'date' },
  datetime: { type: 'string', format: 'date-time' },
  number: { type: 'number' },
  ordinal: { type: 'integer' },
  boolean: { type: 'boolean' },
} satisfies Record<string, Schema>;

interface Case {
  type: keyof typeof SCHEMAS;
  phrase: string;
  /** The local date or time at which the phrase is said. */
  reference?: string;
  value: unknown;
}

function verdictOn({ type, phrase, reference = '2020-01-01', value }: Case) {
  const now = Date.parse(reference.includes('T') ? `${reference}Z` : reference);
  const reading = readValue(phrase, SCHEMAS[type], { now, timeZone: 'UTC', language: 'en' });
  if (!reading) return 'not understood';
  return reading.value === (type === 'datetime' ? `${value}Z` : value) ? 'read right' : 'read wrong';
}

export async function run(dataFolder: string) {
  const lines = (await readText(join(dataFolder, 'values', 'cases.jsonl'))).trim().split('\n');
  const verdicts = lines.map((line) => verdictOn(JSON.parse(line)));
  return ['read right', 'read wrong', 'not understood'].map((measure) => {
    const count = verdicts.filter((verdict) => verdict === measure).length;
    const percent = ((100 * count) / verdicts.length).toFixed(1);
    return { data: 'values', measure, value: `${percent}% (${count} of ${verdicts.length})` };
  });
}
