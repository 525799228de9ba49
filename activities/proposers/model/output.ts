// Reads the value that fits an `outputSchema` out of an answer, which may wrap it in prose or a code fence.

import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../support/errors.js';
import { parseExactJson } from '../../../support/json.js';

type Reading = { output: unknown } | { fault: string };

const MAX_FAULTS = 8;

const validators = new LRUCache<string, ValidateFunction>({ max: 100, memoMethod: compile });

function compile(json: string): ValidateFunction {
  // With `$async`, Ajv would answer with a promise.
  const { $schema, $async, ...schema } = JSON.parse(json);
  const Dialect = /draft-0/.test($schema) ? Ajv : Ajv2020;
  return formats.default(new Dialect({ strict: false, allErrors: true, logger: false })).compile(schema);
}

export function outputReader(schema: Record<string, unknown>): { read(answer: string): Reading } | { fault: string } {
  try {
    const validate = validators.memo(JSON.stringify(schema));
    return { read: (answer) => read(answer, validate) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

function read(answer: string, validate: ValidateFunction): Reading {
  const fenced = answer.split('```').flatMap((block, index) => (index % 2 === 1 ? block.replace(/^json/i, '') : []));
  let fault: string | undefined;
  // A model that thinks aloud ends with its answer.
  for (const candidate of [answer, ...fenced.reverse(), ...bracketed(answer).reverse()]) {
    const output = parseExactJson(candidate);
    if (output === undefined) continue;
    if (validate(output)) return { output };
    fault ??= faultsOf(validate);
  }
  return { fault: fault ?? 'it is not JSON' };
}

const faultsOf = ({ errors }: ValidateFunction) =>
  (errors ?? [])
    .slice(0, MAX_FAULTS)
    .map(({ instancePath, message, params }) => {
      const detail = params.additionalProperty ?? params.allowedValues;
      return `${instancePath || 'the value'} ${message}${detail ? ` (${detail})` : ''}`;
    })
    .join('; ');

/** The outermost spans in matching brackets. Never an inner one, which could pass for a whole answer. */
function bracketed(text: string): string[] {
  const spans: string[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      else inString = character !== '"';
    } else if (character === '{' || character === '[') {
      if (depth++ === 0) start = at;
    } else if (depth > 0) {
      inString = character === '"';
      if ((character === '}' || character === ']') && --depth === 0) spans.push(text.slice(start, at + 1));
    }
  }
  return spans;
}
