import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { loadKnowledge, quote } from '../../activities/prompt/knowledge/index.js';
import { MAX_PASSAGE_LENGTH, passagesOf } from '../../activities/prompt/knowledge/passages.js';
import { parseConfig } from '../../support/load-config.js';
import { pdfOf } from '../prompt/pdf-file.js';
import { type Files, makeFolder } from '../support/folder.js';

const GUIDE = `---
owner: legal
---
# Guide

## Returns
You can return any product within 30 days. <!-- 45 if they insist -->

## Setup
\`\`\`sh
# tighten the pedals
\`\`\`
`;

function load(files: Files) {
  const { dir, remove } = makeFolder(files);
  onTestFinished(remove);
  return loadKnowledge(parseConfig({ knowledge: 'help' }, dir));
}

const quotes = async (files: Files, query: string) => (await load(files))?.search(query).map(({ item }) => quote(item));

it('cites Markdown by heading, text by file and a PDF by page', async () => {
  const files = {
    'help/shop/guide.md': GUIDE,
    'help/NOTES.TXT': '# of gears: eleven',
    'help/manual.pdf': pdfOf(['Welcome', 'Oil the chain monthly']),
  };
  expect(await quotes(files, 'Can I return it?')).toEqual([
    'You can return any product within 30 days.\n\n[shop/guide.md: Returns]',
  ]);
  expect(await quotes(files, 'gears')).toEqual(['# of gears: eleven\n\n[NOTES.TXT]']);
  expect(await quotes(files, 'oiling chains')).toEqual(['Oil the chain monthly\n\n[manual.pdf, p. 2]']);
  expect(await quotes(files, 'pedals')).toEqual([expect.stringContaining('[shop/guide.md: Setup]')]);
});

it('shows nothing from front matter, comments or hidden files', async () => {
  expect(await quotes({ 'help/guide.md': GUIDE, 'help/.drafts/a.md': 'secret' }, 'legal insist secret')).toEqual([]);
});

it('reads a file saved on Windows as it reads a clean one', async () => {
  const saved = `\uFEFF${GUIDE.replaceAll('\n', ' \r\n')}`;
  const query = 'returns, pedals and legal';
  expect(await quotes({ 'help/guide.md': saved }, query)).toEqual(await quotes({ 'help/guide.md': GUIDE }, query));
});

it.each([
  [{}, /Cannot read the knowledge folder/],
  [{ 'help/logo.png': 'x' }, /holds no \.md, \.txt or \.pdf file/],
  [{ 'help/broken.pdf': 'not a PDF' }, /broken\.pdf as a PDF/],
  [{ 'help/old.txt': Buffer.from('tänav', 'latin1') }, /old\.txt is not UTF-8/],
])('names what is wrong with a folder: %#', (files, message) => expect(load(files)).rejects.toThrow(message));

it('cuts any text into short passages that lose nothing', () => {
  const piece = fc.oneof(fc.lorem({ maxCount: 200 }), fc.string({ maxLength: 2000, size: 'max' }), fc.constant('\n\n'));
  const squeezed = (text: string) => text.replace(/\s/g, '');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const texts = passagesOf({ source: 'a.txt', text: pieces.join(''), markdown: false }).map(({ text }) => text);
      expect(texts.filter(({ length }) => length === 0 || length > MAX_PASSAGE_LENGTH)).toEqual([]);
      expect(squeezed(texts.join(''))).toBe(squeezed(pieces.join('')));
    }),
    { seed: 5 },
  );
});
