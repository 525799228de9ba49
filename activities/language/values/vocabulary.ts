// Estonian, Russian and informal words for numbers and dates, each with the English that the one grammar reads.
// `stem(a,b)` stands for `stema stemb`.

const NUMBERS = {
  0: 'zero nought naught null ноль нуль',
  1: 'one üks ühe один одн(а,о,у)',
  2: 'two kaks kahe дв(а,е)',
  3: 'three kolm(,e) три',
  4: 'four neli nelja четыре',
  5: 'five viis viie пять',
  6: 'six kuus kuue шесть',
  7: 'seven seitse seitsme семь',
  8: 'eight kaheksa восемь',
  9: 'nine üheksa девять',
  10: 'ten kümme kümne десять',
  11: 'eleven üksteist одиннадцать',
  12: 'twelve kaksteist двенадцать',
  13: 'thirteen kolmteist тринадцать',
  14: 'fourteen neliteist четырнадцать',
  15: 'fifteen viisteist пятнадцать',
  16: 'sixteen kuusteist шестнадцать',
  17: 'seventeen seitseteist семнадцать',
  18: 'eighteen kaheksateist восемнадцать',
  19: 'nineteen üheksateist девятнадцать',
  20: 'twenty kakskümmend kahekümne двадцать',
  30: 'thirty kolmkümmend kolmekümne тридцать',
  40: 'forty nelikümmend сорок',
  50: 'fifty viiskümmend пятьдесят',
  60: 'sixty kuuskümmend шестьдесят',
  70: 'seventy seitsekümmend семьдесят',
  80: 'eighty kaheksakümmend восемьдесят',
  90: 'ninety üheksakümmend девяносто',
  '1 hundred': 'ükssada sada сто',
  '2 hundred': 'kakssada двести',
  '3 hundred': 'kolmsada триста',
  '4 hundred': 'nelisada четыреста',
  '5 hundred': 'viissada пятьсот',
  '6 hundred': 'kuussada шестьсот',
  '7 hundred': 'seitsesada семьсот',
  '8 hundred': 'kaheksasada восемьсот',
  '9 hundred': 'üheksasada девятьсот',
  thousand: 'k tuhat тыс тысяч(,а,и,у)',
  million: 'mil mln miljon(,it) млн миллион(,а,ов)',
  billion: 'bn miljard(,it) млрд миллиард(,а,ов)',
  dozen: 'dozens tosin(,at) дюжин(а,ы,у)',
  lakh: 'lakhs',
  crore: 'crores',
  minus: 'negative miinus минус',
  point: 'koma запятая',
  half: 'pool(,e)',
};

const ORDINALS = {
  '1 th': 'first esime(ne,sel) перв(ый,ая,ое,ого)',
  '2 th': 'second tei(ne,sel) втор(ой,ая,ое,ого)',
  '3 th': 'third kolma(s,ndal) трет(ий,ья,ье,ьего)',
  '4 th': 'fourth nelja(s,ndal) четверт(ый,ая,ое,ого)',
  '5 th': 'fifth viie(s,ndal) пят(ый,ая,ое,ого)',
  '6 th': 'sixth kuue(s,ndal) шест(ой,ая,ое,ого)',
  '7 th': 'seventh seitsme(s,ndal) седьм(ой,ая,ое,ого)',
  '8 th': 'eighth kaheksa(s,ndal) восьм(ой,ая,ое,ого)',
  '9 th': 'ninth üheksa(s,ndal) девят(ый,ая,ое,ого)',
  '10 th': 'tenth kümne(s,ndal) десят(ый,ая,ое,ого)',
  '11 th': 'eleventh üheteistkümne(s,ndal) одиннадцат(ый,ое,ого)',
  '12 th': 'twelfth kaheteistkümne(s,ndal) двенадцат(ый,ое,ого)',
  '13 th': 'thirteenth kolmeteistkümne(s,ndal) тринадцат(ый,ое,ого)',
  '14 th': 'fourteenth neljateistkümne(s,ndal) четырнадцат(ый,ое,ого)',
  '15 th': 'fifteenth viieteistkümne(s,ndal) пятнадцат(ый,ое,ого)',
  '16 th': 'sixteenth kuueteistkümne(s,ndal) шестнадцат(ый,ое,ого)',
  '17 th': 'seventeenth seitsmeteistkümne(s,ndal) семнадцат(ый,ое,ого)',
  '18 th': 'eighteenth kaheksateistkümne(s,ndal) восемнадцат(ый,ое,ого)',
  '19 th': 'nineteenth üheksateistkümne(s,ndal) девятнадцат(ый,ое,ого)',
  '20 th': 'twentieth kahekümne(s,ndal) двадцат(ый,ое,ого)',
  '30 th': 'thirtieth kolmekümne(s,ndal) тридцат(ый,ое,ого)',
  '40 th': 'fortieth',
  '50 th': 'fiftieth',
  '60 th': 'sixtieth',
  '70 th': 'seventieth',
  '80 th': 'eightieth',
  '90 th': 'ninetieth',
  'hundred th': 'hundredth',
  'thousand th': 'thousandth',
  'million th': 'millionth',
  th: 'st nd rd й го е ое ого',
};

const MONTH_WORDS = {
  january: 'jan jaan(,uar,uaril) янв(,арь,аря)',
  february: 'feb veebr(,uar,uaril) фев(,раль,раля)',
  march: 'mar märts(,il) март(,а)',
  april: 'apr(,ill,illil) апр(,ель,еля)',
  may: 'mai(,l) ма(й,я)',
  june: 'jun juuni(,l) июн(ь,я)',
  july: 'jul juuli(,l) июл(ь,я)',
  august: 'aug(,ustil) авг(,уст,уста)',
  september: 'sep(,t,tembril) сент(,ябрь,ября)',
  october: 'oct okt(,oober,oobril) окт(,ябрь,ября)',
  november: 'nov(,embril) нояб(,рь,ря)',
  december: 'dec dets(,ember,embril) дек(,абрь,абря)',
};

const WEEKDAY_WORDS = {
  monday: 'mon esmaspäev(,al,aks) понедельник',
  tuesday: 'tue(,s) teisipäev(,al,aks) вторник',
  wednesday: 'wed(,s) kolmapäev(,al,aks) сред(а,у)',
  thursday: 'thu(,r,rs) neljapäev(,al,aks) четверг',
  friday: 'fri reede(,l,ks) пятниц(а,у)',
  saturday: 'sat laupäev(,al,aks) суббот(а,у)',
  sunday: 'sun pühapäev(,al,aks) воскресенье',
};

const TIME_WORDS = {
  today: 'täna(,seks) сегодня',
  tomorrow: 'tmr(,w) tomorow tommorow tommorrow homme homseks завтра',
  yesterday: 'eile вчера',
  'day after tomorrow': 'ülehomme ülehomseks послезавтра',
  'day before yesterday': 'üleeile позавчера',
  'today evening': 'tonight',
  now: 'praegu kohe сейчас',
  minute: 'min(,s,utes,ut,uti,utit) мин(,ут,ута,уту,уты)',
  hour: 'h hr(,s) hours tund(,i) tunni час(,а,ов)',
  'half hour': 'полчаса',
  day: 'days päev(,a) день дн(я,ей)',
  week: 'weeks nädal(,a,al,at) недел(я,ю,и,е,ь)',
  fortnight: 'fortnights',
  month: 'months kuu(,d,l) месяц(,а,е,ев)',
  year: 'years aasta(,l,t) г год(,а,у) лет',
  morning: 'hommiku(l,ks,poole) утр(а,ом)',
  afternoon: 'pärastlõuna(,l,ks) päeval днем',
  evening: 'õhtul вечер(а,ом)',
  night: 'öösel ноч(и,ью)',
  lunch: 'lõunat обеда',
  weekend: 'nädalavahetus(,el,eks) выходны(е,х)',
  noon: 'midday keskpäev(,al) полдень',
  midnight: 'kesköö(,l) полночь',
  this: 'current se(e,l,llel) эт(от,у,о,ой,ом)',
  next: 'following järgmi(ne,sel,se,seks) следующ(ий,ую,ее,ей,ем,его)',
  coming: 'upcoming ближайш(ий,ую,ее)',
  last: 'previous eelmi(ne,sel,se) прошл(ый,ую,ое,ой,ом,ого)',
  in: 'через',
  later: 'pärast спустя',
  ago: 'earlier tagasi назад',
  before: 'enne',
  after: 'peale после',
  at: 'kell kl в во',
  on: 'на',
  a: 'an',
  not: "don't isn't can't cannot never except without mitte ei pole ilma не кроме без",
  every: 'each iga(,l) кажд(ый,ую,ое)',
};

export const MONTHS = Object.keys(MONTH_WORDS);
export const WEEKDAYS = Object.keys(WEEKDAY_WORDS);
/** For use inside a pattern. */
export const ANY_MONTH = MONTHS.join('|');
export const ANY_WEEKDAY = WEEKDAYS.join('|');

function formsOf(entry: string): string[] {
  const [stem, endings = ''] = entry.split(/[()]/);
  return endings.split(',').map((ending) => stem + ending);
}

const MEANINGS = new Map(
  Object.entries({ ...NUMBERS, ...ORDINALS, ...MONTH_WORDS, ...WEEKDAY_WORDS, ...TIME_WORDS }).flatMap(
    ([meaning, entries]) =>
      entries.split(' ').flatMap((entry) => formsOf(entry).map((form) => [form, meaning] as const)),
  ),
);

/** Lower case, with one spelling for what keyboards vary. Not NFKC, which would make "10²" a hundred and two. */
export const fold = (text: string) =>
  text.normalize('NFC').toLowerCase().replaceAll('ё', 'е').replace(/[’ʼ]/g, "'").replace(/[−–]/g, '-');

/**
 * The text as English words, runs of digits with their separators, and single marks. A number that was spelled out
 * becomes `#` and its digits, since "twenty five" adds up and "20 5" does not.
 */
export function tokensOf(text: string): string[] {
  const tokens = fold(text).match(/\d+(?:[.,:/-]\d+)*|\p{L}+(?:'\p{L}+)?|\S/gu) ?? [];
  return tokens.flatMap((token) => MEANINGS.get(token)?.replace(/^\d/, '#$&').split(' ') ?? token);
}
