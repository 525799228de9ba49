import { any, type Grammar } from './grammar.js';

const THAT = any('all of (that|this|it|those)|all (that|this)|that|this|it|those|these|they|everything|all|both');
const DETAILS = any('details?|info|information|data|plan|summary|arrangements?|things?|DEED');
const SUBJECT = any(
  `(all (of )?)?((the|those|these|that|this|your) )?${DETAILS}( (above|you (have|gave|said|listed)))?`,
  `(what|everything|all)( that)? you (said|have|listed)`,
  THAT,
);
const IS = any(`${SUBJECT}( all)? (is|are|s)`, 'thats|its|everythings|alls|theyre');
const WILL = any(`${SUBJECT}( all)? (will|would|should)`, 'thatll|thatd|itll|itd|should|would');
const SEEMS = any('(does |do )?(sound|look|seem|appear)s?( to be)?');
const VERY = `(${any(
  'all|very|really|just|quite|pretty|so|totally|absolutely|perfectly|exactly|completely|entirely|definitely|certainly',
  'indeed|now|much|100%|most|about|super',
)} ){0,3}`;
const GOOD = any(
  'good to go|good|great|fine|perfect|correct|right|ok|okay|alright|excellent|wonderful|fantastic|awesome|lovely|brilliant',
  'superb?|splendid|terrific|amazing|fabulous|marvell?ous|ideal|cool|nice|accurate|acceptable|agreeable|satisfactory',
  'suitable|convenient|satisfying|incredible|outstanding|delightful|valid|true|exact|spot on|in order|confirmed|approved|agreed',
  'apt|appropriate|proper|adequate|sufficient|reasonable|decent|neat|swell|dandy|stellar|flawless|precise|pleasing|exciting|on (point|target|the money)',
);
const FOR_ME = '( enough)?( (to|for|with|by) (me|us))?';
const WELL = `( ${VERY}${any('well|fine|great|good|perfect|perfectly|nicely|best|better')})?`;
const WANT = any(
  'want|wanted|need|needed|meant|said|asked for|requested|would like|had in mind|asked|wish|desire|like|(am |was )?(after|hoping for|looking for|going for)',
);
const IT = any('it all|them all|all of (it|them)|it|that|this|them|those|these|both|everything');
const THE = any('the|my|our|this|that|these|those|both');
const OBJECT = any(
  `${THE}( THING){0,2} (DEED|(?=WANTED )THING)`,
  '(THING )?DEED( (of )?(the|my)( THING){1,2})?',
  `(all )?(the|those|these) (details|information|plan)`,
  IT,
);
/** "Cancel the refund" undoes a refund, so a verb takes no deed as its object. */
const TARGET = `( (${THE}|an?)( THING){1,3}| ${IT}|( THING){1,3})( (to|from|for|on|in) ${THE}( THING){1,3})?`;
const PROCEED = any(
  `(go (right )?ahead|proceed|continue|carry on|move forward|go forward|go through)( with ${OBJECT})?`,
  `(confirm|approve|accept|authori[sz]e|finali[sz]e|complete|process|submit)( ${OBJECT})?`,
  `(make|do|place|start|issue|create|put in|put through) ${THE}( THING){0,2} DEED`,
  'do (it|that|this|so|both)|go for it|go with (it|that|this|(those|these)( details)?)|(set|wrap) (it|that|this) up|make it (so|happen)|get it done|lock it in|put it through',
);
const PLEASE = any(
  'lets|let us|you (can|may)|just|(go ahead|proceed) (and|to)|feel free to|(i|we) (do )?(want|wish|need|would like)( you)? to|id like( you)? to',
  '(i am|im|we are) (ready|happy) to|(ok|okay|good|fine|happy|ready) to|(?<=(correct|confirmed|right|good|fine|ok|okay) )to',
);
const FACT = any(
  'address|numbers?|phone|telephone|contact|prices?|pricing|costs?|fare|fees?|total|balance|rating|location|name|time of arrival',
  'details|info|information|receipt|invoice|confirmation|link|status|directions|duration|range|eta|reviews|hours|website|terms|amount|summary|itinerary',
);
const A_FACT = `((the|their|its|his|her|your|an?|some) )?((?!and |my |to |it |that )\\p{L}+ ){0,2}${FACT}`;
const WH = any('what|whats|which|where|wheres|when|whens|who|whos|whom|whose|how|hows');
/** Without one after it, "when" opens a condition: "when it is in stock". */
const AUXILIARY = any('is|are|was|will|would|do|does|did|can|could|should|shall|am|exactly');
const ASK = any('(can|could|would|will) (you|u)( please| also| kindly){0,2}');
const I_WANT = any('((i|we)( also)?( would| will)?|id|ill)( also| just)? (want|need|like|love)');
const TELL = any('tell (me|us)|tell(?= (the|their|what|how) )|let (me|us) know|inform me|find out|remind me');
const OPENS = any(WH, 'if|whether');
/** After the "and" in a question, these begin a statement or a command, and no further thing to be told. */
const NO_TOPIC = any(
  'i|id|ill|im|we|my|our|it|please|just|then|to|in|at|on|by|for|from|with|via|an?',
  'use|ship|send|deliver|add|pay|book|order|buy|charge|refund|return|put|take|give|get|make|go|do|let|lets|bring|include|remove|set',
  '(the|their|its)( [^ ,?]+){1,4} (is|are|should|must|will|needs?)',
);
const REST = '( [^ ,?]+){1,12}';

const PRAISE = any(
  `(?!correct (it|that|this|the|my) )(?<!the )${GOOD}`,
  'works?|suits?|fits?|matches|perfectly|correctly|well|helpful|glad|happy|pleased|excited',
  `(what|how|as|way) (i|ive|id|we)( have| had| just)? (${WANT}|told you|expected|hoped for)`,
);
const PLAIN = any(
  PRAISE,
  'that|thats|this|it|its|those|these|they|all|everything|you|youre|youve|me|us|i am|im|the|a|to|for|with|of|by',
  'is|are|be|will|would|does|(has|have)(?! to| been)|got|seems?|sounds?|looks?|(my|our) (needs|wishes|plans?)|idea|choice|details',
  'just|very|really|so|quite|much|exactly|indeed|totally|absolutely|definitely|here|yes|please|thanks',
  'about|same|news|thing|things|stuff|info|information|case|way|request|NEW|itll|thatll|thatd',
);
/** After an agreement and in its clause, these add nothing: "you are correct about that". */
const PADDING = `(?<=${PRAISE} |ahead )(?:about|on|with|for)( ${PLAIN}| (my|our) (schedule|purposes?)){1,4}(?= (,|and) )`;
/** It praises, and neither asks nor goes on about the thing itself, as "the order is fine" would at a cancellation. */
const CHATTER = `(?<!THING )(?!${AUXILIARY} (that|this|it|you|they|the) )(${PLAIN} ){0,6}${PRAISE}( ${PLAIN}){0,6}(?= (,|and) )`;

export const en: Grammar = {
  phrases: {
    agreement: [
      'y|ye|ye+s+|yea+h*|yah?|ye+p+|yup+|yess?ir|aye|affirmative|indeed|bingo|deal|roger that',
      'you bet(cha)?|right on|right you are|(approval|permission) granted|granted|uh huh|lgtm|sweet',
      'sure( thing| (, )?why not)?|for sure|of course|by all means|surely|certainly|absolutely|definitely|exactly( so)?|precisely|very well',
      `((${IS}|${WILL} be|(${SUBJECT}( all)? )?${SEEMS}|${SUBJECT}) )?${VERY}${GOOD}${FOR_ME}`,
      `(${IS}|${WILL} be|(${SUBJECT} )?${SEEMS}( like)?) ${VERY}(an? ${VERY}(${GOOD} )?(plan|idea|deal)|the (one|plan|ticket)|the (right|correct) (one|${DETAILS}))${FOR_ME}`,
      `${IS} ${VERY}(it|better|the case|my (request|wish)|(what|the one) (i|im|we|ive|i have|id) ${WANT}( to do)?|how i (want|like) it)|exactly what i ${WANT}|(good|great) (idea|plan)|much better`,
      `((${SUBJECT}( all)?( does)?|${WILL}|will) )?${VERY}(works?( out)?|(suits?|meets?|fits?) (my|our) (needs|plans|schedule)|suits?( me| us)?)${WELL}${FOR_ME}${WELL}`,
      `${WILL} (do( it)?|suffice)${WELL}${FOR_ME}|${SUBJECT} (checks? out|fits?( the bill)?|matches|does it)|(${SUBJECT} )?${SEEMS} (like (it|what i ${WANT})|so)|${SUBJECT} (all checks out|(about )?(covers it|sums it up))`,
      `(you are|youre|your|u r) ${VERY}(right|correct|spot on)|(you|youve|you have) (heard|understood)( me| it| that)? (right|correctly)`,
      `((you|u|youve|you have) (got|gotten|have|nailed)|nailed) (it all|it|that|everything|(all )?the details)( ${VERY}(right|correct|correctly|down))?`,
      `(i|we)( do| hereby| can| fully| totally| completely)? (agree|confirm|approve|accept|consent|authori[sz]e)( (to |with |of )?${OBJECT})?`,
      `agree|accepted|(i am|im|we are) ${VERY}(sure|certain|positive|(ok|okay|fine|good|happy|satisfied) with ${OBJECT}|satisfied|good to go)`,
      '(?=WANTED )((i|we)( do| really)? (like|love|want) (it|that|this)|((i|we)( will)?|ill) take it)',
      '(i want|(i would|id) (like|love)) to(?= ,)|(i would|id) (like|love) that( very much| a lot)?',
      `you have my (approval|confirmation|consent|permission)|please do(?! (it|that|this|so|the) )|lets go|go on`,
      `(${PLEASE} )?(${PROCEED}|VERB(${TARGET})?)`,
      `(i|we) (want|would like) (it|them|${THE}( THING){1,3})( to be)? DEED`,
      '👍|👌|✅|✔|☑',
    ],
    assent: ['ok+|okay+|okey|okie|kk?|alrighty?|all right|right|fair enough'],
    refusal: [
      'no+|nope|nah|no way|(of course|certainly|absolutely|definitely) not|not (ok|okay|interested|at all|this time)|👎|❌',
      '(do not|dont|lets not)( do (it|that|this)| proceed| go ahead| continue| bother)?|(i would|id) rather not',
      '(i|we) (do not|dont) (agree|confirm|approve|(want|need)( it| that| this| to)?( anymore| any more| after all)?)',
      '(i|ive|i have) changed my mind|i (decline|refuse|disagree)',
      '(?<=(no|nope|thanks) (, )?(please )?)((leave|keep) (it|that|them)( as (it is|they are|is))?|(i am|im) (good|fine))',
    ],
    courtesy: [
      'please|pls|plz|kindly|and|then|so|well|oh|ah|now|right (now|away)|sir|madam|maam|mate|hi|hello|wow|friend|buddy|as (shown|listed|described|stated|you said)',
      '(many )?(thanks|thank (you|u)|thankyou|thx|ty|cheers)( (so|very) much| a (lot|bunch|ton|million)| again| kindly| in advance)?',
      'for (me|us)|for (all )?(your|the) (help|assistance)|anyway|for (helping( me)?|confirming|checking|asking|that|this|everything|doing (that|this)|(setting|arranging|handling|sorting) (it|that|this)( up| out)?)',
      '((i )?(really )?appreciate (it|that|this|(your|the) help))|much appreciated|(good|great|nice) (job|work)|(you are|youre) (the best|great|awesome)|well done',
      'no (problems?|worries|changes( needed)?)|got it|i understand|understood|good (morning|afternoon|evening)',
      '🙂|😊|😀|😃|🙏|❤',
    ],
    echo: [
      `(${PLEASE} )?ANYVERB${TARGET}`,
      `(it|that|this) (is|does)|(they|those) are|i (do|am|would|did)|you (can|may|do|did)|that(?= , (suits|works|sounds|is) )|(i am|im|we are|were) (ready|all set)|${IS} the (DEED|THING)|(?<=^|, |yes )${THE}( THING){0,2} (THING|DEED)`,
    ],
    remark: [
      'i (think|believe)(?= (that|thats|this|it|its|everything|you|youre) )|i (cant|cannot|can hardly) wait(?= ,)|(i am |im )?looking forward( to (it|that|this))?',
      `(good ?)?bye|have a ${GOOD} (day|one|evening|night)|(${IS}|${WILL} be) (all|everything)( i ${WANT})?( for (now|today))?`,
      `(${PLEASE} )?(ANYVERB|(proceed|go ahead) with|for)( ${THE})?( THING){0,2}( #)? CODE`,
      'by the way|btw|also|additionally|next(?= ,)|plus|lastly|finally|(just )?(wondering|curious)|i have (a|one|another) question|while (you are|youre) at it|one (more|last) (thing|question)|(just )?(a |one )?(quick )?question|(just )?out of curiosity',
      `(${PLEASE} )?((make|place|confirm|complete|proceed with|go (ahead )?with)( ${THE}| an?)? NEW|MAKE( ${IT}| ${THE} (NEW|THING|tickets?|table|money))?)`,
    ],
    chatter: [CHATTER, PADDING],
    doubt: [
      '(yeah|yea|ya) right|correct (it|them|the|my|(that|this)(?! is| sounds| works| looks))|(please|to|and) correct',
      '(i am|im|we are) (all )?(good|fine|ok|okay|alright)|oh (great|well|sure)|(just|that is just|thats just) great|so so|(it|that) works (now|again)|(good|great) question',
      `^cancel(?=( ,)+ $)|^cancel that(?=( ,)+ $)`,
    ],
    plea: [ASK],
    question: [
      `((at|in|from|to|on|for|by|within|about|around|approximately|roughly|like|just|exactly|during|with) )?(?!(when|where) (?!${AUXILIARY} ))${WH}`,
      '(is|are|was|does|will|has) (it|there|they|that|this|these|those|the|their|my|he|she)|do (they|i|we)|have they|did (it|that)(?= go)|would (it|that|they) (be|cost|take)|(did|were) they|(will|does|has) (?=\\p{L}+ (be|have) )\\p{L}+|(will|am) i|will we|will you (send|email|text|notify|call) me',
      `(is|are|does|(it is|its|they (are|have)))(?=${REST} \\?)`,
      'how long (until|till|before)|(can|could) (i|we) (track|reach|contact|call|expect|smoke|park|bring (a |my |our )?(pet|dog|cat)s?)|should (i|we) (bring|print|expect)',
      `(${ASK} )?(${TELL}|check|see|confirm|look up|advise)( (about )?${OPENS})|(${ASK} |can )?${TELL}`,
      `(${I_WANT} to|(can|could|may|might) i( please| also)?|(do|would) you( also| happen to)?) (know|ask|find out)( ${OPENS})?|(i wonder|(i am|im|i was) (wondering|curious)( about| to know)?|any idea|do you have any idea)( ${OPENS})?`,
      `(${ASK} )?(give|get|grab|retrieve|help|let me have|fetch|send|show|provide|share|find|look up|check|text|email)( me| us)?( with)? ${A_FACT}`,
      `(${I_WANT}( to (get|have|see))?|(can|could|may) (i|we)( please| also){0,2} (get|have|see)|do you have) ${A_FACT}`,
      `((the|their|its) )?${FACT}( number)?(?=( and ${A_FACT})?( please)? \\?|( and ${A_FACT})? please ,)`,
    ],
    sequel: [
      `(?<=and )(?!${NO_TOPIC} |\\p{L}+ (it|them|me|us|my|to|by|with) )\\p{L}+`,
      `(?<=and )${WH}|(?<=and )\\p{L}+ to(?= \\?)`,
      `${A_FACT}(?! (is|should|must|will) )`,
      'if (you (can|could|know|have it)|so)(?= [,?])',
      '(?<=and )(if|whether) (they|it|there|the|its)',
    ],
    request: [
      `(${ASK}|i|we|id|i would|can i|could i) also|(?<=(and|,) )also(?! [,?]| (${WH}|please|i|we|my|our|the) )`,
      `(?<=(and|also) (, )?(please )?)[^ ,?]+(?=${REST} (too|as well)( please)? [,?])`,
      `(?<=(and|then|next|now) (, )?(please )?)(after that (, )?)?((${I_WANT} to|${ASK}) )?(cancel|refund|return)(?=( my| the)?( order| booking)?( #)? [^ ]*\\d)`,
      `(?<=(and|also|then|now) (, )?(please )?)(${ASK} )?(find|search|look (up|for)|show me|list)`,
      `(?<=also (, )?(please )?)(${ASK}|${I_WANT}|cancel|refund|return|exchange|book|order|buy)`,
    ],
  },
  mistyped: [
    'correct',
    'perfect',
    'confirm',
    'confirmed',
    'proceed',
    'please',
    'thanks',
    'thats',
    'sounds',
    'right',
    'great',
  ],
  and: 'and',
  objections: [
    'no|(?<!or )not|not(?= [^ ])|nope|nah|never|neither|nor|none|nothing|cannot|(do|does|did|is|are|was|were|ca|wo|would|should|could|have|has|ai)nt',
    'but|however|though|although|except|without|only|instead|rather|actually|prefer|preferably|otherwise|or else|else|sorry|oops',
    'wrong|incorrect|mistake|mistaken|error|typo|meant|different|differently|others?|another|alternatives?|cheaper|better',
    'change|changed|changing|switch|swap|replace|modify|edit|update|adjust|fix|correct|move|reschedule|make (it|that|this|them)',
    'if|unless|provided|providing|assuming|(as|so) long as|in case|depends?|depending|condition|once|until|till|must|make sure|ensure',
    'wait|hold|hang on|pause|(?<!(bus|non|it|a|the|which|what|last) )stop|later|(?<!the )first|first(?= one)|before|beforehand|after|yet|tomorrow|postpone|delay|moment|second thoughts?',
    'maybe|perhaps|probably|possibly|possible|guess|suppose|think|thinking|consider|decide|sure|unsure|really|seriously|kidding|joking|joke|why',
    'keep|leav(e|ing) (it|that|this|them|out|my|things)|skip|forget|nevermind|nvm|undo|revert|abort|decline|deny|reject|refuse|disagree|scrap|scratch|ignore|disregard',
    '(what|how) about|(what|how) do you mean|what does (that|this|it) mean|huh|hm+|um+|uh+|hell|heck|wtf|scam|ridiculous',
  ],
  suggestions: [
    'cancel|cancelled|canceled|back out|get out|opt out|right|too (much|high|expensive|late|early|many)|so (much|high|expensive)',
    'earlier|sooner|bigger|smaller|larger|fewer|less|lower|discount|version|(my|the|any|more) options|ones?|cheapest|best|nearer|closer|faster|quicker|anything|something|catch|how do i pay|^what (i|im|id|we)|^do (i|we) (have|need) to (?!pay|bring)\\S*|(me|us) more|(invoice|receipt|confirmation|link) to|when you|i order|available in|come in|(ok|okay|fine|alright) (to|with)|okay|ok|happened to',
    'said|i (asked|wanted|ordered)|(what|when|which|where)(?= \\?)|you (talking|doing)|(am i|i am) (agreeing|confirming|paying|buying|signing)|supposed',
    '(when|whenever) (i|we|my)|should (i|we|it)(?! bring| print| expect)|(can|could) it|(?<=(how|what|when|where) )(can|could) you',
  ],
  amendments: [
    'it|them|that|this|those|these|add|include|remove|use|apply|make|put|with|to (my|the|an?)|pay|send|ship|deliver|charge|cancel(?= (please )?$)|should|needs to',
    '(?<=also )(in|at|on|for|to|by|from)|(one|two|three|four|five|\\d{1,2}|more)(?= (more |please )*$)',
  ],
  actions: {
    cancel: ['cancel', 'cancell?(ations?|ing|ed)'],
    remove: ['delete|remove|erase', 'deletion|removal|deleted|removed'],
    refund: ['refund|reimburse', 'refund(s|ed)?|reimbursement'],
    return: ['return', 'return(s|ed)?'],
    exchange: ['exchange|swap', 'exchange[sd]?|swap'],
    change: ['change|update|modify|edit|amend', '(change|update)[sd]?|(modification|amendment)s?|modified'],
    book: ['book|reserve|schedule', '(booking|reservation|appointment)s?|booked|reserved|scheduled'],
    buy: ['buy|purchase|order', 'purchase[sd]?|order(s|ed)?'],
    pay: ['pay', 'payments?|paid'],
    send: ['send|transfer', '(transfer|transaction)s?|sent|transferred'],
    make: ['create|place|make|add|post|submit|request|start|issue|initiate|new', 'requests?'],
  },
  endings: { verb: 'e', deed: 'ed|ing|es|s|ation|ion|ment|al', noun: 'e|es|s' },
};
