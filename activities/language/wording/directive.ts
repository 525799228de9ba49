// An instruction such as "Always answer in Estonian" forces that language.
import { onlyReading } from '../values/index.js';

const ORDER =
  /\b(answer|respond|repl(y|ie)|speak|write|talk|communicate|converse|response|vasta|räägi|kirjuta|suhtle)|\b(use|language:)|отвеча|говори|пиши|общай/;
/** Words that make it a rule for some cases, or against a language. */
const CONDITION =
  /(?<!\p{L})(if|when|whenever|unless|never|not|don't|avoid|except|otherwise|default|can|may|also|who|same|translate|kui|ära|ärge|mitte|või|если|когда|не|или|or)(?!\p{L})/u;
const NATIVE_NAMES: Record<string, string> = {
  en: 'inglise keeles|на английском|по-английски',
  et: 'eesti keeles|на эстонском|по-эстонски',
  ru: 'vene keeles|на русском|по-русски',
};
const CODES = 'en et ru ar bg cs da de el es fi fr he hi hu id it ja ko lt lv nl no pl pt ro sk sl sv th tr uk vi zh';

export function directedLanguage(instructions: string, configured: string[]): string | undefined {
  const orders = instructions
    .toLowerCase()
    // Emphasis, in a Markdown file.
    .replace(/[*_`]/g, '')
    .split(/[.!;\n]/)
    // "Even if the user writes in English" only stresses the order.
    .map((sentence) => sentence.replace(/\b(even (if|when)|regardless|no matter|whatever)\b[^,]*/g, ''))
    .filter((sentence) => ORDER.test(sentence) && !CONDITION.test(sentence));
  if (orders.length === 0) return undefined;
  const names = new Intl.DisplayNames('en', { type: 'language' });
  const named = [...new Set([...CODES.split(' '), ...configured])].filter((code) => {
    const name = names.of(code)?.toLowerCase();
    const english = `(\\b(in|speak|use)( only)?|language:|\\band) ${name}(?= *$|[,:(]| +(only|language|always|at all|and|please|to|with)\\b)`;
    const pattern = new RegExp([english, NATIVE_NAMES[code] ?? []].flat().join('|'));
    return orders.some(
      (order) => !/\b(users|customers|people|visitors) (speak|write|use)/.test(order) && pattern.test(order),
    );
  });
  return onlyReading(named);
}
