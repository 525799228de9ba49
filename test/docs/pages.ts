// The project's Markdown pages, and the snippets in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type Token, type Tokens } from 'marked';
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

/** The file that a snippet's first line names: `# shop.yaml`, `// api.mjs` or `# Add to errand.yaml`. */
export function fileOf(snippet: string) {
  const [, add, name] = /^(?:#|\/\/) (Add to )?([\w-]+\.\w+)\n/.exec(snippet) ?? [];
  return name ? { name, append: Boolean(add) } : undefined;
}

/** The Markdown of the `##` section whose heading begins with `title`. */
export const textUnder = (page: string, title: string) =>
  readFileSync(join(ROOT, page), 'utf8')
    .split(/^## /m)
    .find((section) => section.startsWith(title));

export const blocksUnder = (page: string, title: string) =>
  marked.lexer(textUnder(page, title)).filter((token): token is Tokens.Code => token.type === 'code');

/** What the reader types in a dialogue that a page shows: the lines after `you>`. */
export const typedIn = (shown: string) => [...shown.matchAll(/^you> (.*\n)/gm)].map(([, line]) => line).join('');

/** Matches the output that a page shows, in which `…` stands for any text. */
export function patternOf(shown: string) {
  const parts = shown.split(/\n?…\n?/).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.join('[^]*')}$`);
}
