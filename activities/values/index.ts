// Typed values read by rules, in English, Estonian and Russian. What has two readings is never guessed.
export { readAnswer } from './answers.js';
export { type FoundValue, findValues } from './find-values.js';
export { readValue } from './read-value.js';
export type { Speaker } from './reading.js';
export { type Choice, choicesOf, type Kind, kindOf, withoutNull } from './schema-kind.js';
