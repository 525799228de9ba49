/** A string, or an integer too long to be sure of as a double. Strings are matched so that digits in them are skipped. */
const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/** Like `JSON.parse`, but an integer past 2^53 becomes a string of its digits instead of another number. */
export function parseExactJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return value;
  const quote = (token: string) =>
    token.startsWith('"') || Number.isSafeInteger(Number(token)) ? token : `"${token}"`;
  return JSON.parse(text.replace(STRING_OR_LONG_INTEGER, quote));
}
