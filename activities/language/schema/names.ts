// The words in the name of a tool or a parameter.

/** `countryIsoCode` and `country_iso_code` both give "country iso code". */
export const wordsOfName = (name: string) =>
  name
    .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ')
    .replace(/[\s_.$[\]-]+/g, ' ')
    .trim()
    .toLowerCase() || name;

/** Whether a name is written as only a program would write it. */
export const isRawName = (name: string) => wordsOfName(name) !== name.toLowerCase();
