// A parameter's description may be any scrap of text. Only some read well as the end of a sentence.

const CLAUSE = /^(the|an?|your|what|which|where|when|who|how|whether) /;
/** "which day do you want" is a question by itself. */
const INVERTED = /\b(do|does|did|would|should|shall|is|are) (you|your|the|we|I)\b/;
/** "order number", "day of delivery (Monday, Friday)" */
const NOUNS = /^[a-z-]+( [a-z-]+){0,3}( of( the| your)?( [a-z-]+){1,2})?( \(.*\))?$/i;
const NOT_NOUNS =
  /\b(is|are|has|to|from|by|for|in|on|with|if|an?|please|enter|give|select|choose|provide|yes or no)\b|(?<!\bof) (the|your) /;

export function fluentQuestion(label: string): string | undefined {
  if (CLAUSE.test(label)) return INVERTED.test(label) ? undefined : `Could you tell me ${label}?`;
  return NOUNS.test(label) && !NOT_NOUNS.test(label) ? `Could you tell me the ${label}?` : undefined;
}
