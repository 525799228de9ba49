/** Text from users, models or APIs, without the characters by which it could drive a terminal or reorder a line. */
export const printable = (text: string) =>
  text.replaceAll('\r', '').replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
