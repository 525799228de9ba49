// The words of a description that is written in Markdown or HTML, as OpenAPI's are.
import { decodeHTMLStrict } from 'entities/decode';
import { Marked } from 'marked';
import { head } from '../../support/text.js';

/** No description is shown at such a length, and parsing Markdown can take time quadratic in it. */
const MAX_LENGTH = 4000;

const MAY_HAVE_MARKUP = /[<&*`[\\#>|~]|(?<![\p{L}\p{N}])_|^[-=]{3}/mu;
const UNSEEN = /<(script|style)\b[\s\S]*?(?:<\/\1>|$)|<!--[\s\S]*?(?:-->|$)/gi;
const TAG = /<\/?([a-z][\w-]*)(\s[^<>]*|\/)?>/gi;
const BLOCK = /^(p|br|hr|div|h\d|[uod]l|li|d[td]|pre|blockquote|details|summary|table|thead|tbody|tr)$/;
const INLINE = /^(a|b|i|u|em|strong|span)$/;

// Three kinds of block are read as plain paragraphs. A list's numbers can be a parameter's values, indented text is
// seldom meant as code, and writers expect Markdown to work after a tag.
const markdown = new Marked({ tokenizer: { list: () => undefined, code: () => undefined, html: () => undefined } });

export function plainText(source: string): string {
  if (!MAY_HAVE_MARKUP.test(source)) return source.trim();
  const html = markdown.parse(head(source, MAX_LENGTH), { async: false }).replace(UNSEEN, '');
  const closed = new Set(Array.from(html.matchAll(/<\/([\w-]+)>/g), ([, name = '']) => name.toLowerCase()));
  const text = html.replace(/<\/t[dh]>\s*(?=<t[dh])/gi, ' | ').replace(TAG, (tag, written: string, rest = '') => {
    const name = written.toLowerCase();
    if (BLOCK.test(name)) return '\n';
    // In "Bearer <token>" or "<first name>", the brackets mark a placeholder.
    return INLINE.test(name) || closed.has(name) || /=|\/$/.test(rest) ? '' : tag;
  });
  return decodeHTMLStrict(text)
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim().replace(/^\* /, '- '))
    .filter(Boolean)
    .join('\n');
}
