// Markdown as elements. They are built from its tokens and never parsed from HTML, so no text can become markup.
import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { el } from '../dom.js';

// With no tokenizer for HTML, markup stays the text that it was.
const marked = new Marked({ breaks: true, tokenizer: { html: () => undefined, tag: () => undefined } });

const SAFE_LINK = /^(?:https?|mailto|tel):/i;

export const renderMarkdown = (text: string) => nodesOf(marked.lexer(text));

const nodesOf = (tokens: Token[]): (Node | string)[] => tokens.flatMap((token) => nodeOf(token as MarkedToken));

function nodeOf(token: MarkedToken): Node | string | (Node | string)[] {
  switch (token.type) {
    case 'text':
      return token.tokens ? nodesOf(token.tokens) : withoutEntities(token.text);
    case 'paragraph':
      return el('p', '', ...nodesOf(token.tokens));
    // A real heading would upset the outline of the site that holds the widget.
    case 'heading':
      return el('p', 'heading', ...nodesOf(token.tokens));
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return el(token.type, '', ...nodesOf(token.tokens));
    case 'br':
    case 'hr':
      return el(token.type, '');
    case 'codespan':
      return el('code', '', token.text);
    case 'code':
      return el('pre', '', el('code', '', token.text));
    case 'list': {
      const items = token.items.map(({ tokens }) => el('li', '', ...nodesOf(tokens)));
      return token.ordered ? Object.assign(el('ol', '', ...items), { start: token.start }) : el('ul', '', ...items);
    }
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      // It scrolls sideways if it is wide, which a keyboard can do only with the focus on it.
      return Object.assign(el('table', '', ...[token.header, ...token.rows].map(rowOf)), { tabIndex: 0 });
    case 'link':
      return linkTo(token.href, nodesOf(token.tokens));
    // Loading an image would send its address, and whatever a model put in it, to another site.
    case 'image':
      return linkTo(token.href, [token.text || token.href]);
    case 'space':
    case 'def':
      return [];
    default:
      return token.text;
  }
}

function rowOf(cells: Tokens.TableCell[]) {
  const cellOf = ({ header, align, tokens }: Tokens.TableCell) =>
    el(header ? 'th' : 'td', align ?? '', ...nodesOf(tokens));
  return el('tr', '', ...cells.map(cellOf));
}

function linkTo(href: string, content: (Node | string)[]) {
  if (!SAFE_LINK.test(href)) return content;
  return Object.assign(el('a', '', ...content), { href, title: href, target: '_blank', rel: 'noreferrer' });
}

const withoutEntities = (text: string) =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent);
