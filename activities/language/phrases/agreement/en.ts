import { any, type Grammar } from './grammar.js';

const THAT = any('all of (that|this|it|those)|all (that|this)|that|this|it|those|these|they|everything|all|both');
const DETAILS = any('details?|info|information|plan|summary|arrangements?|things?|DEED');
const SUBJECT = any(`(all (of )?)?(the|those|these|that|this|your) ${DETAILS}`, THAT);
const IS = any(`${SUBJECT}( all)? (is|are|was|s)`, 'thats|its|everythings|alls|theyre');
const WILL = any(`${SUBJECT}( all)? (will|would|should)`, 'thatll|thatd|itll|itd|should|would');
const SEEMS = any('(does |do )?(sound|look|seem)s?( to be)?');
const VERY = `(${any(
  'all|very|really|just|quite|pretty|so|totally|absolutely|perfectly|exactly|completely|entirely|definitely|certainly',
  'indeed|now|much|100%|most',
)} ){0,3}`;
const GOOD = any(
  'good to go|good|great|fine|perfect|correct|right|ok|okay|alright|excellent|wonderful|fantastic|awesome|lovely|brilliant',
  'superb?|splendid|terrific|amazing|fabulous|marvell?ous|ideal|cool|nice|accurate|acceptable|agreeable|satisfactory',
  'suitable|true|exact|spot on|in order|confirmed|approved|agreed',
);
const FOR_ME = '( (to|for|with|by) (me|us))?( now)?';
const WELL = `( ${VERY}${any('well|fine|great|good|perfect|perfectly|nicely|best|better')})?`;
const WANT = any('want|wanted|need|needed|meant|said|asked for|requested|would like|had in mind|(am|was) looking for');
const IT = any('it all|them all|all of (it|them)|it|that|this|them|those|these|both|everything');
const THE = any('the|my|our|this|that|these|those|both');
const OBJECT = any(`${THE}( THING){0,2} (THING|DEED)`, IT);
/** "Cancel the refund" undoes a refund, so a verb takes no deed as its object. */
const TARGET = `( (${THE}|an?)( THING){1,3}| ${IT}|( THING){1,3})( (to|from|for|on|in) ${THE}( THING){1,3})?`;
const PROCEED = any(
  `(go (right )?ahead|proceed|continue|carry on|move forward|go forward|go through)( with ${OBJECT})?`,
  `(confirm|approve|accept|authori[sz]e|finali[sz]e|complete|process|submit)( ${OBJECT})?`,
  `(make|do|place|start|issue|create|put in|put through) ${THE}( THING){0,2} DEED`,
  'do (it|that|this|so|both)|go for it|go with (it|that)|make it (so|happen)|get it done|lock it in|put it through',
);
const PLEASE = any(
  'lets|let us|you (can|may)|just|(go ahead|proceed) (and|to)|feel free to|(i|we) (do )?(want|wish|need|would like)( you)? to|id like( you)? to',
  '(i am|im|we are) (ready|happy) to|(ok|okay|good|fine|happy|ready) to',
);
const FACT = any(
  'address|numbers?|phone|telephone|contact|prices?|pricing|costs?|fare|fees?|total|balance|rating|location|name|time of arrival',
  'details|info|information|receipt|invoice|confirmation|link|status|directions|duration|range|eta',
);
const A_FACT = `((the|their|its|his|her|your|an?|some) )?((?!and |my |to |it |that )\\p{L}+ ){0,2}${FACT}`;
const WH = any('what|whats|which|where|wheres|when|whens|who|whos|whom|whose|how|hows');
const ASK = any('(can|could|would|will) (you|u)( please| also| kindly){0,2}');
const I_WANT = any('((i|we)( would| will)?|id|ill)( also| just)? (want|need|like|love)');
const TELL = any('tell (me|us)|let (me|us) know|inform me|find out|remind me');
const OPENS = any(WH, 'if|whether');
const REST = '( [^ ,?]+){1,12}';

export const en: Grammar = {
  phrases: {
    agreement: [
      'y|ye+s+|yea+h*|yah?|ye+p+|yup+|yess?ir|aye|ok+|okay+|okey|okie|k|kk|alrighty?|affirmative|indeed|bingo|deal|roger that',
      'sure( thing| (, )?why not)?|for sure|of course|by all means|certainly|absolutely|definitely|exactly( so)?|precisely|very well',
      `((${IS}|${WILL} be|(${SUBJECT}( all)? )?${SEEMS}|${SUBJECT}) )?${VERY}${GOOD}${FOR_ME}`,
      `(${IS}|${WILL} be|(${SUBJECT} )?${SEEMS}( like)?) ${VERY}(an? ${VERY}(${GOOD} )?(plan|idea|deal)|the (one|plan|ticket))${FOR_ME}`,
      `${IS} ${VERY}(it|better|what (i|we) ${WANT})|exactly what i ${WANT}|(good|great) (idea|plan)|much better`,
      `((${SUBJECT}( all)?( does)?|${WILL}|will) )?${VERY}(works?( out)?|suits?( me| us)?)${WELL}${FOR_ME}${WELL}`,
      `${WILL} do( it)?${WELL}`,
      `(you are|youre|your|u r) ${VERY}(right|correct)`,
      `((you|u|youve|you have) (got|gotten|have|nailed)|nailed) (it all|it|that|everything|the details)( ${VERY}(right|correct))?`,
      `(i|we)( do| hereby| can| fully)? (agree|confirm|approve|accept|consent|authori[sz]e)( (to |with |of )?${OBJECT})?`,
      `agree|accepted|(i am|im|we are) ${VERY}(sure|certain|positive|(ok|okay|fine|good|happy) with ${OBJECT})`,
      `(i|we) (like|love|want) (it|that|this)|i (want|would like) to(?= ,)|(i would|id) (like|love) that|(i|we)( will)? take it|ill take it`,
      `you have my (approval|confirmation|consent|permission)|please do|lets go|go on`,
      `(${PLEASE} )?(${PROCEED}|VERB(${TARGET})?)`,
      `(i|we) (want|would like) (it|them|${THE}( THING){1,3}) VERB`,
      '👍|👌|✅|✔|☑',
    ],
    courtesy: [
      'please|pls|plz|kindly|and|then|so|well|oh|ah|now|right (now|away)|sir|madam|maam|mate|hi|hello|as (is|shown|listed|described|stated)',
      '(many )?(thanks|thank (you|u)|thankyou|thx|ty|cheers)( (so|very) much| a (lot|bunch|ton|million)| again| kindly| in advance)?',
      'for (me|us)|for (all )?(your|the) (help|assistance)|for (helping|confirming|checking|asking|that)',
      '((i )?(really )?appreciate (it|that|this|(your|the) help))|much appreciated|(good|great|nice) (job|work)|well done',
      'no (problems?|worries|changes( needed)?)|got it|i understand|understood|good (morning|afternoon|evening)',
      `(${PLEASE} )?ECHO${TARGET}`,
      `(it|that|this) is|i (do|am|would)|${THE}( THING){0,2} (THING|DEED)|: \\)|🙂|😊|😀|😃|🙏|❤`,
    ],
    remark: [
      `(good ?)?bye|have a ${GOOD} (day|one|evening|night)|(${IS}|${WILL} be) (all|everything)( i ${WANT})?( for (now|today))?`,
      `(${PLEASE} )?(ECHO|(proceed|go ahead) with|for)( ${THE})?( THING){0,2}( #)? CODE`,
      'by the way|btw|also|one (more|last) (thing|question)|(just )?(a |one )?(quick )?question|(just )?out of curiosity',
      `(${PLEASE} )?((make|place|confirm|complete|proceed with|go ahead with) (${THE}|an?) NEW|MAKE( ${IT}| ${THE} (NEW|THING|tickets?|table|money))?)`,
    ],
    doubt: [
      '(yeah|yea|ya) right|correct (it|them|the|my|(that|this)(?! is| sounds| works| looks))|(please|to|and) correct',
      '(i am|im|we are) (all )?(good|fine|ok|okay|alright)|oh (great|well|sure)|(just|that is just|thats just) great|so so',
      `^cancel(?=( ,)+ $)|^cancel that(?=( ,)+ $)|(ok|okay|right|alright) (, )?so(?= (${WH}|is|are|does|[,?]) )`,
    ],
    plea: [ASK],
    question: [
      `((at|in|from|to|on|for|by|about|around|approximately|roughly) )?${WH}`,
      '(is|are|was|does|will|has) (it|there|they|that|this|these|those|the|their|my|he|she)|do (they|i|we)|(will|am) i|will we|will you (send|email|text|notify|call) me',
      `(is|are|does)(?=${REST} \\?)`,
      `(${ASK} )?(${TELL}|check|see)( (about )?${OPENS})|(${ASK} )?${TELL}`,
      `(${I_WANT} to|(can|could|may) i( please| also)?|do you( happen to)?) (know|ask)( ${OPENS})?|(i wonder|(i am|im|i was) (wondering|curious))( ${OPENS})?`,
      `(${ASK} )?(give|get|grab|fetch|send|show|provide|share|find|look up|check|text|email)( me| us)?( with)? ${A_FACT}`,
      `(${I_WANT}( to (get|have|see))?|(can|could|may) (i|we)( please| also){0,2} (get|have|see)|do you have) ${A_FACT}`,
      `((the|their|its) )?${FACT}(?=( and ${A_FACT})?( please)? \\?)`,
    ],
    sequel: [
      `${A_FACT}(?! (is|should|must|will) )`,
      '(if|whether) (they|it|there|the|its)',
      '(?<=and )(the|their|its)(?!( [^ ,?]+){1,4} (is|are|should|must|will|needs?) )',
    ],
    request: [
      `(${ASK}|i|we|id|i would|can i|could i) also|(?<=(and|,) )also(?! [,?]| ${WH} | please )`,
      `(?<=(and|also) (, )?(please )?)[^ ,?]+(?=${REST} (too|as well)( please)? [,?])`,
      `(?<=and (please )?)(cancel|refund|return)(?=( order| booking)?( #)? [^ ]*\\d)`,
      `(?<=(and|also|then|now) (, )?(please )?)(${ASK} )?(find|search|look (up|for)|show me|list)`,
      `(?<=also (, )?(please )?)(${ASK}|${I_WANT}|cancel|refund|return|exchange|book|order|buy)`,
    ],
  },
  and: 'and',
  objections: [
    'no|not|nope|nah|never|neither|nor|none|nothing|cannot|(do|does|did|is|are|was|were|ca|wo|would|should|could|have|has|ai)nt',
    'but|however|though|although|except|without|only|instead|rather|actually|prefer|preferably|otherwise|or else|else|sorry|oops',
    'wrong|incorrect|mistake|mistaken|error|typo|meant|different|differently|other|another|alternatives?|cheaper|better',
    'change|changed|changing|switch|swap|replace|modify|edit|update|adjust|fix|correct|move|reschedule|make (it|that|this|them)',
    'if|unless|provided|providing|assuming|(as|so) long as|in case|depends?|depending|condition|once|until|till|must|make sure|ensure',
    'wait|hold|hang on|pause|stop|later|first|before|beforehand|after|yet|tomorrow|postpone|delay|moment|second thoughts?',
    'maybe|perhaps|probably|possibly|possible|guess|suppose|think|thinking|consider|decide|sure|unsure|really|seriously|kidding|joking|why',
    'keep|leav(e|ing) (it|that|this|them|out|my|things)|skip|forget|nevermind|nvm|undo|revert|abort|decline|deny|reject|refuse|disagree|scrap|scratch|ignore|disregard',
    '(what|how) about|(what|how) do you mean|what does (that|this|it) mean|huh|hm+|um+|uh+|hell|heck|wtf|scam|ridiculous',
  ],
  suggestions: [
    'cancel|cancelled|canceled|back out|get out|opt out|right|too (much|high|expensive|late|early|many)|so (much|high|expensive)',
    'earlier|sooner|bigger|smaller|larger|fewer|less|lower|discount|version|(my|the|any|more) options|ones?|available in|come in|(ok|okay|fine|alright) (to|with)|okay|ok|happened to',
    'i (said|asked|wanted|ordered)|(what|when|which|where)(?= \\?)|you (talking|doing)|(am i|i am) (agreeing|confirming)|supposed',
    '(when|whenever) (i|we|my)|should (i|we|it)|(can|could) (it|we|you)',
  ],
  amendments: ['it|them|that|this|those|these|add|include|remove|use|apply|make|put|with|to (my|the)|should|needs to'],
  actions: {
    cancel: ['cancel(l?ed)?', 'cancell?(ation|ing)s?'],
    remove: ['(delete|remove)d?|erase', 'deletion|removal'],
    refund: ['refund(ed)?|reimburse', 'refunds?|reimbursement'],
    return: ['return(ed)?', 'returns?'],
    exchange: ['exchanged?|swap', 'exchanges?|swap'],
    change: ['(change|update)d?|modify|modified|edit|amend', '(change|update|modification|amendment)s?'],
    book: ['book(ed)?|(reserve|schedule)d?', '(booking|reservation|appointment)s?'],
    buy: ['buy|purchased?|order(ed)?', '(purchase|order)s?'],
    pay: ['pay|paid', 'payments?'],
    send: ['send|sent|transfer(red)?', '(transfer|transaction)s?'],
    make: ['create|place|make|add|post|submit|request|start|issue|initiate|new', 'requests?'],
  },
  endings: { verb: 'e|ed|ing|es|s|ation|ion|ment|al', noun: 'e|es|s' },
};
