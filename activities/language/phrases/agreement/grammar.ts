// How one language agrees to a confirmation.

export type Action =
  'cancel' | 'remove' | 'refund' | 'return' | 'exchange' | 'change' | 'book' | 'buy' | 'pay' | 'send' | 'make';

/**
 * Each string is a regular expression over lower-case words with single spaces and no apostrophes. `,` and `?` stand as
 * words of their own, and every text ends in a comma. A phrase may have these placeholders:
 *
 * - `VERB`: asks for what the shown calls do. `ANYVERB` also takes one that could mean "not like that", such as "change".
 * - `DEED`: a noun for what they do. `THING`: any other word of their confirmation. `CODE`: an id among their arguments.
 * - `WANTED`: any word, but only where the calls book, buy, pay or send. At a cancellation, "I want it" and "go ahead
 *   with the order" mean the opposite. `MAKE` and `NEW` are then a verb and a noun for any of those four.
 */
export interface Grammar {
  phrases: {
    /** Agrees by itself. */
    agreement: string[];
    /** Agrees too, except beside a question or chatter, where it only acknowledges: "ok, what does it cost?" */
    assent: string[];
    /** Refuses by itself. */
    refusal: string[];
    /** May stand beside either without changing it. */
    courtesy: string[];
    /** Only repeats an agreement that stands beside it, as in "yes, it is". */
    echo: string[];
    /** Harmless beside an agreement, unless the model reads it otherwise. */
    remark: string[];
    /** The rest of a clause that no other phrase fits, if none of its words can object or bring a value. Counts as a remark. */
    chatter: string[];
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
  /** Words that are also read with a slip of the finger, since no slip makes another word of them. */
  mistyped: string[];
  /** The word that joins clauses. */
  and: string;
  /** Words of refusal, change, condition, doubt or delay. */
  objections: string[];
  /** Words with which a question suggests another value. */
  suggestions: string[];
  /** Words with which a further request is about the shown call after all. */
  amendments: string[];
  /** For each common action, the forms that ask for it, and the nouns and participles that name it. */
  actions: Record<Action, [verbs: string, nouns: string]>;
  /** For other words, the endings with which a verb asks for its action, names it, and with which a noun inflects. */
  endings: { verb: string; deed: string; noun: string };
}

/** One of the choices, each of which may be several with `|` between them. */
export const any = (...choices: string[]) => `(?:${choices.join('|')})`;
