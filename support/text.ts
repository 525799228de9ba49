/** The first `length` UTF-16 units, less half a surrogate pair at the end. */
export const head = (text: string, length: number) =>
  text.slice(0, Math.max(0, length)).replace(/[\ud800-\udbff]$/, '');

export const clip = (text: string, length: number) => (text.length <= length ? text : `${head(text, length - 1)}…`);

export const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Matches a whole name. In `pattern`, `*` stands for any characters. */
export const wildcardPattern = (pattern: string) => new RegExp(`^${pattern.split('*').map(escapeRegExp).join('.*')}$`);

/** As much of the start as fits in this many bytes of UTF-8, with no character cut in two. */
export const headBytes = (text: string, bytes: number) =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
