// OpenAPI's parameter styles. Values are escaped one by one, so that only a style's own punctuation is structure.
import { isObject, toJson, toText } from '../../../support/json.js';
import { Failure } from '../failure.js';

export interface Styled {
  name: string;
  /** One of OpenAPI's, `tabDelimited` from Swagger, or `json` for the value as JSON text. */
  style: string;
  explode: boolean;
}

type Escape = (text: string) => string;

const DELIMITERS: Record<string, string> = { spaceDelimited: '%20', pipeDelimited: '|', tabDelimited: '%09' };

const entriesOf = (value: object) => Object.entries(value).filter(([, child]) => child !== null && child !== undefined);

/** An array's items, an object's keys and values, or the value alone. `glue` joins a key to its value. */
function piecesOf(value: unknown, encode: Escape, glue: string): string[] {
  if (isObject(value)) return entriesOf(value).map(([key, child]) => encode(key) + glue + encode(toText(child)));
  return (Array.isArray(value) ? value : [value]).map((item) => encode(toText(item)));
}

/** `name=value` pairs, for a query, a cookie or a form. */
export function pairsOf({ name, style, explode }: Styled, value: unknown): string[] {
  const encode = style === 'cookie' ? asCookieText : encodeURIComponent;
  const key = encode(name);
  if (style === 'json') return [`${key}=${encodeURIComponent(toJson(value))}`];
  if (style === 'deepObject') return deepPairsOf(key, value);
  const delimiter = DELIMITERS[style] ?? ',';
  if (!explode) return [`${key}=${piecesOf(value, encode, delimiter).join(delimiter)}`];
  const pieces = piecesOf(value, encode, '=');
  return isObject(value) ? pieces : pieces.map((piece) => `${key}=${piece}`);
}

/** The style `cookie` escapes nothing, so text that could start another cookie cannot be sent. */
function asCookieText(text: string): string {
  if (/[^ -~]|[;,]/.test(text))
    throw new Failure('invalid', 'A cookie can hold only ASCII, and no comma or semicolon.');
  return text;
}

function deepPairsOf(key: string, value: unknown): string[] {
  if (!isObject(value) && !Array.isArray(value)) return [`${key}=${encodeURIComponent(toText(value))}`];
  return entriesOf(value).flatMap(([name, child]) => deepPairsOf(`${key}%5B${encodeURIComponent(name)}%5D`, child));
}

/** One piece of text, for a path or a header. */
export function segmentOf(styled: Styled, value: unknown, encode: Escape): string {
  const { style, explode } = styled;
  if (style === 'json') return encode(toJson(value));
  if (style === 'matrix') return `;${pairsOf(styled, value).join(';')}`;
  const pieces = piecesOf(value, encode, explode ? '=' : ',');
  return style === 'label' ? `.${pieces.join(explode ? '.' : ',')}` : pieces.join(DELIMITERS[style] ?? ',');
}
