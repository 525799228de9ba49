// What a reader sees of a Markdown document, by section. Front matter and comments are for its authors.
import { Lexer, type Token, type Tokens, walkTokens } from 'marked';

export interface Section {
  /** The headings above it, outermost first. */
  headings: string[];
  text: string;
}

const BETWEEN_RULES = /^\n*---\n(.*?\n)(?:---|\.\.\.)(?:\n|$)/s;
/**
 * Markdown has no front matter, and a document may as well begin with a rule. Front matter begins with a key, valid
 * YAML or not. After an empty line or a `#`, only a key in lower case counts: "Note: …" under a heading is text.
 */
const BEGINS_WITH_KEY = /^(?:["']?[\p{L}_][\p{L}\d _."'-]{0,40}|(?:#.*\n|\n){1,20}[a-z_][\w.-]*):\s/u;
/** A line at the margin that ends as a sentence does, and is no key, comment or list item. Front matter has none. */
const SENTENCE = /^(?![\s#-]|.*:(?:\s|$)).*[.!?。！？]$/m;
const COMMENT_START = /(?<!\\)<!--/g;
const MAX_UNDERLINED_LENGTH = 100;

/** `markdown` has `\n` for line ends, and no spaces before them. */
export function sectionsOf(markdown: string): Section[] {
  let section: Section = { headings: [], text: '' };
  const sections = [section];
  for (const block of blocksOf(withoutComments(withoutFrontMatter(markdown)))) {
    if (isHeading(block)) {
      const above = Array.from({ length: block.depth - 1 }, (_, level) => section.headings[level] ?? '');
      section = { headings: [...above, block.text], text: '' };
      sections.push(section);
    } else if (block.type === 'heading') section.text += `${block.text}\n\n`;
    else section.text += block.type === 'hr' ? '\n' : block.raw;
  }
  return sections.map(({ headings, text }) => ({ headings: headings.filter(Boolean), text }));
}

const blocksOf = (markdown: string) => new Lexer().blockTokens(markdown, []);

/** To Markdown, a paragraph with a rule right under it is a heading too. As one, its sentences could not be quoted. */
function isHeading(block: Token): block is Tokens.Heading {
  if (block.type !== 'heading') return false;
  return /^ *#/.test(block.raw) || (block.text.length <= MAX_UNDERLINED_LENGTH && !/\n|[.。]$/.test(block.text));
}

function withoutFrontMatter(markdown: string): string {
  const [all = '', inside = ''] = BETWEEN_RULES.exec(markdown) ?? [];
  return BEGINS_WITH_KEY.test(inside) && !SENTENCE.test(inside) ? markdown.slice(all.length) : markdown;
}

function withoutComments(markdown: string): string {
  const places = placesOfCommentStarts(markdown);
  let kept = '';
  let copied = 0;
  for (const { index } of markdown.matchAll(COMMENT_START)) {
    const place = places.get(index);
    if (index < copied || place === 'code') continue;
    // The parser takes a comment for text if it begins inside a paragraph and outlasts it. Its author meant it hidden.
    const next = place === 'html' ? -1 : markdown.indexOf('<!--', index + 1);
    const length = markdown.slice(index, next < 0 ? undefined : next).indexOf('-->');
    if (length < 0 && place !== 'html') continue;
    kept += markdown.slice(copied, index);
    copied = length < 0 ? markdown.length : index + length + '-->'.length;
  }
  return kept + markdown.slice(copied);
}

/** Which `<!--` stand in code, and which in HTML, by offset. The parser gives no offsets, so each is made to carry its own. */
function placesOfCommentStarts(markdown: string): Map<number, 'code' | 'html'> {
  const places = new Map<number, 'code' | 'html'>();
  if (!markdown.includes('<!--')) return places;
  const numbered = markdown.replace(COMMENT_START, (start, offset) => `${start}${offset};`);
  for (const block of blocksOf(numbered).filter(({ raw }) => raw.includes('<!--'))) {
    walkTokens(Lexer.lex(block.raw), ({ type, raw }) => {
      if (type !== 'html' && type !== 'code' && type !== 'codespan') return;
      for (const [, offset] of raw.matchAll(/<!--(\d+);/g)) places.set(Number(offset), type === 'html' ? type : 'code');
    });
  }
  return places;
}
