import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/index.js';
import { pages, tokensOf } from './pages.js';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page)
    .filter(({ type }) => type === 'heading')
    .map(({ text }) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );

/** A page's relative links and images, with `file` taken from the repository's root. */
const linksOf = (page) =>
  tokensOf(page).flatMap(({ href }) => {
    if (!href || URL.canParse(href)) return [];
    const [path, anchor] = href.split('#');
    return [{ file: path ? join(dirname(page), path) : page, anchor }];
  });

const isBroken = ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));

it.each(pages)('%s links only to files and headings that exist', (page) => {
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

it('links only to files that the package has', () => {
  // npm adds the last two by itself.
  const packed = [...JSON.parse(read('package.json')).files, 'README.md', 'LICENSE'];
  const isPacked = ({ file }) => packed.some((entry) => `${file}/`.startsWith(`${entry}/`));
  expect(pages.flatMap(linksOf).filter((link) => !isPacked(link))).toEqual([]);
});

it('links to every page from the README, and to every picture from a page', () => {
  const filesIn = (dir) => readdirSync(join(ROOT, dir)).map((name) => join(dir, name));
  const unlinked = (files, links) => files.filter((each) => !links.some(({ file }) => file === each));
  expect(unlinked(pages, linksOf('README.md'))).toEqual(['README.md']);
  expect(unlinked(filesIn('docs/images'), pages.flatMap(linksOf))).toEqual([]);
});

it('has the pages that messages and comments in the source link to', () => {
  const folders = ['activities', 'bench', 'cli', 'client', 'examples', 'gateway', 'protocol', 'replay', 'store'];
  const sources = [...folders, 'support', 'workers', 'workflows']
    .flatMap((dir) => readdirSync(join(ROOT, dir), { recursive: true }).map((name) => join(dir, String(name))))
    .filter((file) => /\.(ts|js|yaml)$/.test(file) && !file.includes('node_modules'));
  const links = [...sources, 'docker-compose.yml', 'Dockerfile', '.dependency-cruiser.js'].flatMap((source) =>
    [...read(source).matchAll(/\b(docs\/[a-z-]+\.md)(?:#([\w-]+))?/g)].map(([, file, anchor]) => ({
      source,
      file,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter(isBroken)).toEqual([]);
});
