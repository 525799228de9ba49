// The few words of English, Estonian and Russian that tell the rules what kind of sentence they have.

/** `\b` knows only ASCII letters. */
const words = (alternatives: string, before = '(?<![\\p{L}\\d])', after = '(?![\\p{L}\\d])') =>
  new RegExp(`${before}(?:${alternatives})${after}`, 'iu');

const OPENING = '^(?:(?:and|but|so|wait|ja|aga|а|и),? )?';

/** Asks for information, where "can you…?" and "how about…?" ask for action. */
export const INQUIRY = words(
  '(?:what|how)(?! about)|who|why|where|when|which|mis|mida|kes|miks|kus|millal|kuidas|milli\\p{L}+|что|кто|почему|где|когда|как(?! насч)\\p{L}{0,2}|сколько',
  OPENING,
);
const YES_OR_NO = words('is|are|does|есть', OPENING);
/** Asks for information by an order. */
export const LOOKUP = words('list|show|näita|kuva|покажи(?:те)?', OPENING);
/** Asks for a price, in words too common to be searched for. */
export const HOW_MUCH = words('how much(?= (?:is|are|for) an? )');
export const NEGATION = words(
  "not|never|cannot|\\p{L}+n['’]t|(?:do|does|ca|wo|is)nt|no(?= \\p{L})|except|is (?:out|off|bad|impossible)(?! of)|(?<=any\\p{L}* (?:\\p{L}+ )?)but|ära(?= \\p{L})|ärge|ei|pole|mitte|не|кроме",
);
/** Negations that have no other meaning, and that the search's stop words lack. */
export const BARE_NEGATION = words('mitte|pole');
export const CORRECTION = words(
  'actually|instead|rather|sorry|meant?|change|move|(?:shift|push)(?= (?:it |that )?(?:back )?to )|switch|make (?:it|that)|tegelikult|hoopis|pigem|muu[dt]a\\p{L}*|лучше|вообще-то|(?:из|по)мен[ия]\\p{L}*|перен[ео]с\\p{L}*',
);
/** Corrections that open a story just as often. */
export const PREAMBLE = words('(?:sorry|actually)(?:,? (?:sorry|actually))?');
/** Marks a further request. */
export const ALSO = words('also|too(?! \\p{L})|as well|ka|lisaks|samuti|ещ[её]|также|тоже|заодно');
/** Beside a parameter's name, asks for another value. */
export const OTHER = words('(?:an)?other|different|wrong|tei(?:ne|st|se\\p{L}*)|muu|vale|друг\\p{L}{2,3}');
/** Puts a wish as a question. */
export const WISH = words('(?:can|could|may|shall) (?:i|we)|kas (?:ma )?(?:saa|või)\\p{L}*|можно|могу ли', OPENING);
export const PRONOUN = words('it|that|this|see|seda|selle|его|её|ее|это|эту|он|она');
/** What people put around an answer without changing it. */
export const FILLER = words(
  `try|say|says|take|go|do|pick|choose|prefer|put|think|believe|guess|works|suits?|fine|good|great|perfect|best|better|lovely|ideally|possible|poss|one|pls|plz|lets|
  vaid|sobi(?:b|ks)|paneme|teeme|võta(?:n|me)|tule(?:n|ksin)|äkki|oleks|hea|наверное|давай(?:те)?|подойд[её]т|подходит|удобно|устроит|пусть|будет|тогда`.replace(
    /\s/g,
    '',
  ),
);
/** A negation reaches no further than this. */
export const CLAUSE = /(?:(?![,;!?]|\. (?=\p{Lu})| (?:(?<!any\p{L}* (?:\p{L}+ )?)but|so|aga|vaid|но|а) ).)+/gsu;
/** Asks for something, and so answers nothing. */
export const REQUEST = words(
  '(?:tell|show|give) me|(?:can|could|will|do) you|kas|näita|räägi|(?:рас|по)?(?:скажи|кажи)(?:те)?',
  OPENING,
);
/** Many type a question without its mark. */
export const isQuestion = (text: string) =>
  text.includes('?') || [INQUIRY, REQUEST, YES_OR_NO].some((cue) => cue.test(text.trim()));
export const HESITATION = words(
  'h+m+|u+h*m+|uh+|sure|unsure|idea|know|dunno|idk|remember|forgot|think|maybe|wait|moment|hold on|later|help|whatever|hard to say|tea|mäleta|oota|võib-olla|знаю|помню|уверена?|подожди\\p{L}*|может быть',
);
/** What comes before the new value in "and for Latvia?". */
export const FOLLOW_UP = words(
  '(?:and |what about |how about |aga |ja |а |и )+(?:for |in |the |a |an |для |в )*',
  '^',
  '',
);
/** What comes before the value itself in "it's a bell". */
export const LEAD_IN = words(
  "(?:it['’]?s |it is |that['’]?s |i (?:want|need|would like) |i['’]d like |see on |это )?(?:an? |the )?",
  '^',
  '',
);
export const COURTESY = /,? (?:please|thanks|palun|aitäh|пожалуйста|спасибо)$/iu;
/** In the name of a parameter whose value may well be "hello" or "thanks". */
export const MESSAGE = words('text|message|note|comment|body|content|subject|title|greeting|tekst|sõnum');
export const COPULA = / (?:is|are|on|это) /iu;
/** Between two requests, which "come and collect" is not. It is captured, so that splitting on it loses no text. */
export const JOINT = /((?<!come|go|try),? (?:and|ja|ning|и)(?: also| ka| ещё| также)? |[?;.!] (?=\p{Lu}))/u;
/** Before a time that is only a bound. The group is set for a lower one. */
export const BOUND = words(
  '(after|later than|from|pärast|peale|alates|после|позже)|before|by|until|till|earlier than|enne|kuni|до|раньше',
  undefined,
  ' (?:kella )?$',
);
/** Asks whether something has been done. */
export const ASKS_IF_DONE = words(
  '(?:did|have|has|was|were) (?:you|it|my|the|i)(?! got)|(?:is|are) my|kas (?:\\p{L}+ ){0,4}\\p{L}+(?:[^k]site|[tdn]ud)|вы (?:уже )?(?!могли)\\p{L}+[аеия]ли',
  OPENING,
);
/** Tells of the past. */
export const NARRATION = words(
  '(?:it|that|s?he|they|you|we) (?:was|were)|had|ago|(?:i|we|you|s?he|they) (?!need|want|prefer)\\p{L}{2,}ed|oli[dn]?|был[аио]?(?! бы)',
);
export const WHAT_IF = words('what (?:happens |would happen )?if');
export const UNIT = words('inch(?:es)?|[cmk]?m|k?g|lbs?|years?|days?|hours?|minutes?|speed|%', '^[ -]?');

export type Role = 'start' | 'end' | 'least' | 'most';

/** By role: the words in the name of a parameter that has it, and the words that come before its value. */
export const ROLES: Record<Role, { name: RegExp; before: RegExp }> = {
  start: {
    name: words('from|start|begin|since|after|origin|source|departure|check in|algus\\p{L}*'),
    before: words('from|since|starting|between|alates|с|со|от|из', undefined, ' (?:the |on )?$'),
  },
  end: {
    name: words('to|end|until|till|before|destination|arrival|check out|lõpp\\p{L}*'),
    before: words('to|until|till|through|ending|kuni|по|до', undefined, ' (?:the |on )?$'),
  },
  least: {
    name: words('min|minimum'),
    before: words('at least|over|above|vähemalt|üle|от|минимум', undefined, ' $'),
  },
  most: {
    name: words('max|maximum'),
    before: words('at most|up to|under|below|kuni|alla|до|максимум', undefined, ' $'),
  },
};

/** Stands for each character of a value that has been read. */
export const BLANK = '█';
/** A value is the subject of the sentence. */
export const ABOUT_VALUE = new RegExp(`${BLANK} (?:is|are|works?|seems?)\\b`, 'i');
/** Between the items of an answer. */
export const SEPARATOR = new RegExp(`[,;\\n${BLANK}]| (?:and|ja|и) `);
