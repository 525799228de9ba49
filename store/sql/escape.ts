// Neither database keeps a NUL or half of a surrogate pair, so these travel as a noncharacter and four hex digits.

const MARK = '\uffff';

export const escapeText = (text: string) =>
  text.replace(/[\0\uffff\p{Surrogate}]/gu, (unit) => MARK + unit.charCodeAt(0).toString(16).padStart(4, '0'));

export const unescapeText = (text: string) =>
  text.replace(/\uffff(.{4})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
