// Typed values read by rules, in English, Estonian and Russian. What has two readings is never guessed.
export type { Shown } from './agreement/own-words.js';
export { readAgreement } from './agreement.js';
export { readAnswer, saysSkip } from './answers.js';
export { type FoundValue, findValues } from './find-values.js';
export { choicesMeantBy, clockIn, hourOf, isSameChoice } from './hints.js';
export { followsNegation } from './neighbours.js';
export { readOrdinal } from './numbers.js';
export { readValue } from './read-value.js';
export { onlyReading, type Speaker } from './reading.js';
export { choicesOf, type Kind, kindOf, withoutNull } from './schema-kind.js';
export { readSmallTalk, type SmallTalk } from './small-talk.js';
export { namedChoices, readChoice } from './strings.js';
