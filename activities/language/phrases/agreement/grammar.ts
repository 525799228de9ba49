// How one language agrees to a confirmation.

export type Action =
  'cancel' | 'remove' | 'refund' | 'return' | 'exchange' | 'change' | 'book' | 'buy' | 'pay' | 'send' | 'make';

/**
 * Each string is a regular expression over lower-case words with single spaces and no apostrophes. `,` and `?` stand as
 * words of their own, and every text ends in a comma. A phrase may have these placeholders:
 *
 * - `VERB`: asks for what the shown calls do. `ECHO` also takes one that could mean "not like that", such as "change".
 * - `DEED`: a noun for what they do. `THING`: any other word of their confirmation. `CODE`: an id among their arguments.
 * - `MAKE`, `NEW`: a verb and a noun for booking, buying, paying or sending, where the calls do any of these.
 */
export interface Grammar {
  phrases: {
    /** Agrees by itself. */
    agreement: string[];
    /** May stand beside an agreement without changing it. */
    courtesy: string[];
    /** Harmless beside an agreement, unless the model reads it otherwise. */
    remark: string[];
    /** Begins like an agreement, and is none. */
    doubt: string[];
    /** Makes what follows a polite question, which does not agree by itself. */
    plea: string[];
    /** Opens a question that asks to be told something, and not for anything to be done. */
    question: string[];
    /** Goes on with a question after a comma or an "and". */
    sequel: string[];
    /** Opens a further request. */
    request: string[];
  };
  /** The word that joins clauses. */
  and: string;
  /** Words of refusal, change, condition, doubt or delay. */
  objections: string[];
  /** Words with which a question suggests another value. */
  suggestions: string[];
  /** Words with which a further request is about the shown call after all. */
  amendments: string[];
  /** For each common action, the forms that ask for it and the nouns that name it. */
  actions: Record<Action, [verbs: string, nouns: string]>;
  /** Endings that are taken off to compare any other verb, and any other word. */
  endings: { verb: string; noun: string };
}

/** One of the choices, each of which may be several with `|` between them. */
export const any = (...choices: string[]) => `(?:${choices.join('|')})`;
