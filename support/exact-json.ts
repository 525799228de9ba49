/** An escape, a quote, or an integer too long to be sure of as a double. */
const TOKEN = /\\.|"|(?<![\d.eE+-])-?\d{16}\d*(?![\d.eE])/g;

/** Like `JSON.parse`, but an integer past 2^53 becomes a string of its digits instead of another number. */
export function parseExactJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return value;
  let inString = false;
  const quoted = text.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || Number.isSafeInteger(Number(token)) ? token : `"${token}"`;
  });
  return JSON.parse(quoted);
}
