import fc from 'fast-check';
import { expect, it } from 'vitest';
import { passagesOf } from '../../activities/prompt/knowledge/passages.js';

const read = (text: string) =>
  passagesOf({ source: 'a.md', text, markdown: true }).map(({ headings, text }) => [...headings, text].join(' > '));

it.each([
  [
    'a rule first',
    '---\n\n# Returns\n\nNote: 30 days.\n\n---\n\n# Post\n\nFree.',
    ['Returns > Note: 30 days.', 'Post > Free.'],
  ],
  [
    'rules that touch the text',
    '---\nReturns take 30 days.\n---\nPost is free.',
    ['Returns take 30 days.\n\nPost is free.'],
  ],
  [
    'a rule above a label and sentences',
    '---\nNote: 30 days.\n\nAsk at the desk.\n\n---\n\n# Post\nFree.',
    ['Note: 30 days.\n\nAsk at the desk.', 'Post > Free.'],
  ],
  ['sentences in front matter', '---\nabout: Ours.\nmore: |\n  Also ours.\ntags:\n- Ours.\n---\nFree.', ['Free.']],
  ['front matter', '---\r\nLast checked: May\r\n---\r\nFree.', ['Free.']],
  ['front matter that is not YAML', '\n---\n# ours\n\ntitle: Post: a guide\n...\nFree.', ['Free.']],
  [
    'a comment mark in code',
    'Type `<!--`.\n\n# B\n\n    <!-- kept -->\n\nThen `-->`.',
    ['Type `<!--`.', 'B > <!-- kept -->\n\nThen `-->`.'],
  ],
  ['a comment mark in text', 'Type <!-- first.\n\nFree. <!-- ours -->', ['Type <!-- first.\n\nFree.']],
  ['comments in a list and a table', '- a <!-- x\n  y -->\n\n| b<!-- z --> |\n| - |', ['- a \n\n| b |\n| - |']],
  ['a comment over paragraphs', 'Free. <!-- x\n\n# y\n\nz --> Fast.', ['Free.  Fast.']],
  ['a comment that never ends', 'Free.\n\n<!-- x\n\ny', ['Free.']],
  ['every form of heading', 'A\n===\n\nB\n---\n\nx\n\n  ## C ## \n\ny', ['A > B > x', 'A > C > y']],
  ['a fence inside a fence', '````\n```\n# x\n````\n# A\ny', ['````\n```\n# x\n````', 'A > y']],
])('reads a document with %s', (_, markdown, passages) => expect(read(markdown)).toEqual(passages));

it('names a document that the parser gives up on', () => {
  expect(() => read('> '.repeat(20_000))).toThrow('Cannot read a.md as Markdown');
});

it('keeps every word that a reader sees, and none from a comment', () => {
  const blocks = fc.constantFrom(
    'seen.',
    '---',
    '# Title',
    'Type `<!--` seen `-->`.',
    '```html\n<!-- seen -->\n```',
    '<!-- unseen\n\n```\n\n# unseen -->',
    '- seen <!-- unseen -->\n  - `<!-- seen`',
    '> seen <!-- unseen\n> unseen -->',
    '<div>seen<!-- unseen --></div>',
    '| a |\n| - |\n| seen <!-- unseen --> |',
  );
  const property = fc.property(fc.array(blocks), fc.constantFrom('\n', '\r\n'), (list, lineEnd) => {
    const markdown = list.join('\n\n').replaceAll('\n', lineEnd);
    expect(
      read(markdown)
        .join(' ')
        .match(/\w*seen/g),
    ).toEqual(markdown.match(/\bseen/g));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
