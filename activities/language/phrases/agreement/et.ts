import { any, type Grammar } from './grammar.js';

const THAT = any('see kõik|kõik see|kõik andmed|need andmed|see|kõik|need|nii|andmed');
const VERY = '((väga|täiesti|täitsa|igati|täpselt|päris|kõik|nüüd|küll|just) ){0,2}';
const GOOD = any(
  'õiged?|õigesti|hea|hästi|korras|korrektne|korrektsed|sobiv|suurepärane|super|tore|ideaalne|okei|ok|tõsi|vahva',
);
const IT = any('see|seda|need|neid|kõik|mõlemad');
/** After a verb "ära" completes it, and before one it forbids it. */
const AWAY = '( ära(?= [,?]| palun [,?]| aitäh))?';
const OBJECT = `( ${IT})?( (mu|minu))?( THING){0,3}`;
const PLEASE = any('võid|võite|võib|soovin|tahan|sooviksin|tahaksin');
const FACT = any('aadressi?|hinda?|numbrit?|telefoninumbrit?|kviitungi?t?|arvet?|kinnitust?e?|infot?|lingi|linki');
const WH = any(
  'mis|mida|millal|kus|kuhu|kust|kes|kellele|kuidas|kui (palju|kaua|kiiresti|suur|pikk)|palju|kaua|milline|millise[dl]?|mitu',
);

const PLAIN = any(
  THAT,
  GOOD,
  'on|oli|mulle|meile|minu|jaoks|poolest|väga|täpselt|just|seda|ma|nagu|soovisin|tahtsin|palusin|ütlesin',
);

export const et: Grammar = {
  phrases: {
    agreement: [
      'ja+h+|jaa+|jep+|jap|olgu (nii|peale|pealegi)|muidugi|kindlasti|loomulikult|absoluutselt|just( nii| nimelt)?|täpselt( nii)?',
      `(${THAT} )?((on|tundub|paistab|näib|kõlab|oleks) )?${VERY}${GOOD}( küll)?`,
      `(${THAT} )?((mulle|meile) )?(sobib|sobivad|klapib|klapivad)( mulle| meile)?( ${VERY}(hästi|suurepäraselt|ideaalselt)| küll)?`,
      `((ma|me) )?((olen|oleme) )?(sellega )?${VERY}(nõus|päri)|olen kindel|nõustun|kinnitatud|kiidan heaks|nii (on|jääb)|(anna|andke|lase|laske) (minna|käia)`,
      `(ma )?(kinnitan|kinnita|kinnitage|kinnitame|jätka|jätkake|jätkame|vormista|vormistage)( ${IT})?(( THING){0,2} (DEED|(?=WANTED )THING))?${AWAY}`,
      `(tee|tehke|teeme)( ${IT}| DEED)?( nii| ära(?= [,?]| palun [,?]| aitäh))|(tee|tehke|teeme) (seda|DEED)`,
      `${PLEASE} (jätkata|kinnitada|(ära )?teha|ära VERB)`,
      `(${PLEASE} )?VERB${OBJECT}${AWAY}`,
    ],
    assent: ['okei|oki|olgu'],
    refusal: [
      '(ma )?(ei|pole|ei ole)( ma)?( seda)?( sobi| soovi| taha| kinnita| nõus| vaja)?( seda)?( enam)?|(kindlasti|muidugi) mitte',
      '(ära|ärge|ärme)( seda)? (tee|tehke|jätka|jätkake)( seda)?|mõtlesin ümber',
    ],
    courtesy: [
      'palun|(suur )?(aitäh|aitüma|tänu|tänud)( teile| sulle)?( abi eest)?|(ette )?tänan( väga| teid| sind)?( abi eest)?',
      'ja|ning|siis|nüüd|kohe|tere|selge|ikka|pole probleemi|(ole|olge) hea',
    ],
    echo: [`(${PLEASE} )?ANYVERB(?= (${IT}|ära|THING) )${OBJECT}${AWAY}`, 'soovin|tahan|on( küll)?'],
    remark: [
      `ANYVERB( THING){0,2}( #)? CODE${AWAY}`,
      'head (aega|päeva)|ilusat päeva|nägemist|see on kõik|muide|üks küsimus( veel)?',
    ],
    chatter: [`${PLAIN}( ${PLAIN}){0,8}(?= , )`],
    doubt: ['jah jah muidugi|jaa jaa|tänan küll|^tühista(?=( ,)+ $)'],
    plea: ['kas (sa |te )?(saad|saate|saaksid|saaksite|võiksid|võiksite)'],
    question: [
      WH,
      'kas (see|seal|neil|nad|sellel|sellele|raha|(ma )?(saan|pean) (ka )?(kinnituse|arve|kviitungi|teate|midagi))',
      `(ütle|ütelge|öelge|(anna|andke) teada)( mulle)?( palun)?(( ,)? (${WH}|kas))?`,
      `(saada|saatke|anna|andke)( mulle)?( palun)?( ka)?( nende)? ${FACT}`,
    ],
    sequel: [`(nende )?${FACT}(?= [,?])`],
    request: [
      'lisaks|samuti|(?<=(ja|ning) (palun )?)([^ ,?]+ )?ka',
      '(?<=(ja|ning) )[^ ,?]+(?=( [^ ,?]+){1,8} ka [,?])',
    ],
  },
  mistyped: ['kinnitan', 'kinnita'],
  and: 'ja|ning',
  objections: [
    'ei|mitte|pole|polnud|ära|ärge|ärme|ilma|aga|kuid|ent|siiski|ainult|vaid|üksnes|hoopis|asemel|pigem|tegelikult|välja arvatud|vabandust',
    'vale(d|sti)?|viga|muuda|muutke|muuta|vaheta|vahetage|vahetada|paranda\\p{L}*|teine|teise\\p{L}*|teist|odavam\\p{L}*',
    'kui(?! palju| kaua| kiiresti| suur| pikk)|juhul|tingimusel|eeldusel|kuni|oota|oodake|hiljem|enne|pärast|esmalt|kõigepealt|homme|veel mitte',
    'võib olla|võibolla|vist|ehk|äkki|mõtlen|kindel|tõesti|miks|jäta|jätke|loobun|unusta|katkesta|lõpeta|stopp|\\p{L}{3,}mata|mis mõttes',
  ],
  suggestions: [
    'tühista\\p{L}*|õige|varem|suurem\\p{L}*|väiksem\\p{L}*|võimalik|saab|saaks|oleks|liiga|nii kallis|(mis|mida)(?= \\?)',
  ],
  amendments: ['(?<!to )see|seda|selle|sellele|neid|sinna|lisa|lisage|pane|pange|kasuta|kasutage'],
  actions: {
    cancel: ['(tühista|annulleeri)(ge|da|me)?', 'tühist(amine|amise|amist|amisega|us|use)'],
    remove: ['(kustuta|eemalda)(ge|da|me)?', '(kustuta|eemalda)mi(ne|se|st|sega)'],
    refund: ['(tagasta|hüvita)(ge|da|me)?', 'tagasimakse(t|ga)?'],
    return: ['tagasta(ge|da|me)?', 'tagast(amine|amise|amist|amisega|us|use|ust|usega)'],
    exchange: ['vaheta(ge|da|me)?', 'vahet(amine|amise|amisega|us|use|ust|usega)'],
    change: ['muuda|muutke|muuta|muudame|uuenda(ge|da)?', 'muudatus(e|t|ega)?|muutmi(ne|se|st|sega)'],
    book: ['(broneeri|reserveeri)(ge|da|me)?', 'broneering(u|ut|uga)?|broneerimi(ne|se|st|sega)'],
    buy: ['telli(ge|da|me)?|osta|ostke|ostame', 'tellimus(e|t|ega)?|ost(u|uga)?'],
    pay: ['maksa|makske|maksta|maksame|tasu(ge|da)?', 'makse(t|ga)?'],
    send: ['saada|saatke|saata|saadame', 'ülekanne|ülekande(ga)?|ülekannet'],
    make: ['loo|looge|luua|lisa(ge|da)?|esita(ge|da)?', 'taotlus(e|t|ega)?'],
  },
  endings: { verb: 'ge|ke|da|me', deed: 'mine|mise|mist|misega', noun: '[aeiu]?(d|t|ga|le|st)?' },
};
