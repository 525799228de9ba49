// A request holds a value where a tool names its kind: one says "10 March", the other "date".

const KINDS = {
  date: /\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|\d\d?(?:st|nd|rd|th)|when|today|tonight|tomorrow|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december)\b/i,
  time: /\b\d\d?(?::\d\d| ?[ap]\.?m)\b/i,
  email: /\S@\w{1,63}\./,
  url: /https?:\/\//,
  'array list': /\[[^[\],]*,/,
  'amount price': /\p{Sc}/u,
};

/** For each kind of value in `text`, the words that name it. */
export const valueKindsIn = (text: string) =>
  Object.entries(KINDS).flatMap(([words, pattern]) => (pattern.test(text) ? words : []));
