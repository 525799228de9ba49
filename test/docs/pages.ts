// The project's Markdown pages, and the snippets in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type Token } from 'marked';
import { ROOT } from '../support/index.js';

export const pages = ['.', 'docs', 'examples'].flatMap((dir) =>
  readdirSync(join(ROOT, dir))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(dir, name)),
);

export function tokensOf(page: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(join(ROOT, page), 'utf8')), (token) => void tokens.push(token));
  return tokens;
}

export const snippetsIn = (page: string, ...languages: string[]): string[] =>
  tokensOf(page).flatMap((token) => (token.type === 'code' && languages.includes(token.lang) ? [token.text] : []));

export const snippets = (...languages: string[]) =>
  pages.flatMap((page) => snippetsIn(page, ...languages).map((text, index) => ({ page, number: index + 1, text })));
