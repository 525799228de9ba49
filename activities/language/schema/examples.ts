import type { Schema } from '../../../protocol/tool.js';

const EXAMPLES =
  /(?<!\p{L})(?:e\.g\.|such as|for example|examples?:|nt\.?|näiteks|näide:|например)[,:]? ([^()]+?)(?=\)|\. |\.?$)/iu;

/** Sample values of a parameter, from its keywords and its description. */
export function examplesOf({ example, examples, description = '' }: Schema): string[] {
  const inProse = EXAMPLES.exec(description.slice(0, 1000))?.[1]?.split(/,? (?:or|and|või|ja|или) |, /) ?? [];
  return [example, examples, inProse]
    .flat()
    .filter((one) => typeof one === 'string')
    .map((one) => one.replace(/^['"`]|['"`]$/g, ''))
    .filter((one) => one && !/^(etc|jne)\b/.test(one));
}
