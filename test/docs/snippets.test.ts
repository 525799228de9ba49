import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { configSchema } from '../../protocol/config/index.js';
import { SUGGESTED_MODEL } from '../../protocol/config/model.js';
import { parseConfig } from '../../support/load-config.js';
import { launch, makeFolder, ROOT, testTemporal } from '../support/index.js';
import { fileOf, pages, snippets, snippetsIn, tokensOf } from './pages.js';

const SECRET = `whsec_${Buffer.alloc(32).toString('base64')}`;
const env = new Proxy({}, { get: (_, name) => (String(name).endsWith('URL') ? 'http://127.0.0.1:9000' : SECRET) });

const configurations = snippets('yaml').filter(({ text }) => (fileOf(text)?.name ?? 'errand.yaml') === 'errand.yaml');

it.each(configurations)('$page: YAML snippet $number is a valid configuration', ({ text }) => {
  expect(() => parseConfig(parse(text), ROOT, env)).not.toThrow();
});

it('lists every key of the configuration', () => {
  const named = tokensOf('docs/configuration.md').flatMap(({ type, text }) => (type === 'codespan' ? [text] : []));
  expect(Object.keys(configSchema.shape).filter((key) => !named.includes(key))).toEqual([]);
});

it('leaves the name of the suggested model to the code, since it soon goes out of date', () => {
  expect(pages.filter((page) => tokensOf(page).some(({ raw }) => raw.includes(SUGGESTED_MODEL)))).toEqual([]);
});

it.each(snippets('json'))('$page: JSON snippet $number parses', ({ text }) => {
  expect(() => JSON.parse(text)).not.toThrow();
});

it('has TypeScript and JavaScript snippets that type-check', async () => {
  const files = snippets('ts', 'js').map(({ page, number, text }) => [`${basename(page)}-${number}.mts`, text]);
  const entries = { errand: '.', 'errand/client': 'client', 'errand/worker': 'workers', 'errand/gateway': 'gateway' };
  const paths = Object.fromEntries(Object.entries(entries).map(([name, dir]) => [name, [join(ROOT, dir, 'index.ts')]]));
  const { dir, remove } = makeFolder({
    ...Object.fromEntries(files),
    'tsconfig.json': {
      extends: join(ROOT, 'tsconfig.json'),
      compilerOptions: { paths, rootDir: '/' },
      include: ['*.mts', join(ROOT, 'test/docs/given.d.ts')],
    },
  });
  onTestFinished(remove);
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction');

  const compiled = await launch([], { cwd: dir, script: join(ROOT, 'node_modules/typescript/bin/tsc') }).ended;
  expect(compiled).toMatchObject({ code: 0, stdout: '' });
});

it('names only commands and flags that errand has', async () => {
  await testTemporal();
  const uses = pages.flatMap((page) => {
    const spans = tokensOf(page).flatMap((token) => (token.type === 'codespan' ? [token.text] : []));
    const text = [...spans, ...snippetsIn(page, 'sh')].join('\n').replaceAll('\\\n', ' ');
    const lines = [...text.matchAll(/(?:^|npx |exec \w+ )errand ([a-z]+)([^#|;&\n]*)/gm)];
    return lines.map(([, command, rest]) => ({ page, command, flags: rest.match(/--[a-z-]+/g) ?? [] }));
  });
  expect(uses.length).toBeGreaterThan(0);

  for (const command of new Set(uses.map((use) => use.command))) {
    const { stdout: help } = await launch([command, '--help'], { cwd: ROOT }).ended;
    const known = help.match(/--[a-z-]+/g);
    for (const { page, flags } of uses.filter((use) => use.command === command)) {
      expect.soft(help.split('\n')[0], page).toContain(`errand ${command} `);
      expect.soft(known, `${page}: errand ${command}`).toEqual(expect.arrayContaining(flags));
    }
  }
});
