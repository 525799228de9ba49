import { termsOf } from './terms.js';

const MIN_QUESTION_SHARE = 0.5;
const MIN_ANSWER_SHARE = 0.34;
const MAX_TEXT_LENGTH = 4000;
/** A time, price, date or code, which reads the same in any language. A bare number could be there by chance. */
const FIGURE = /[\p{L}\d]+(?:[-:./][\p{L}\d]+)+/gu;

/** Whether a question and its answer are about `material`, judged by the words and figures that they share with it. */
export function isAbout(material: string, exchange: { question: string; answer: string }): boolean {
  const known = new Set(termsOf(material));
  if (known.size === 0) return false;
  const question = exchange.question.slice(0, MAX_TEXT_LENGTH);
  const answer = exchange.answer.slice(0, MAX_TEXT_LENGTH);
  // Text with no subject of its own, such as "why?" or "thanks", stays on the subject at hand.
  const shareKnown = (terms: string[]) =>
    terms.length === 0 ? 1 : terms.filter((term) => known.has(term)).length / terms.length;
  const answerTerms = termsOf(answer);
  return (
    shareKnown(termsOf(question)) >= MIN_QUESTION_SHARE ||
    (answerTerms.length > 0 && shareKnown(answerTerms) >= MIN_ANSWER_SHARE) ||
    (answer.match(FIGURE) ?? []).some((figure) => figure.length > 3 && /\d/.test(figure) && material.includes(figure))
  );
}
