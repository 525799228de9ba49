// The package as it is installed: the files that it lists, beside only its production dependencies.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { promisify } from 'node:util';
import { marked } from 'marked';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { pdfOf } from '../prompt/pdf-file.js';
import { requester } from '../support/chat.js';
import { launch, ROOT, setting } from '../support/index.js';

const { scripts, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
let world: Awaited<ReturnType<typeof setting>>;
let installed: string;

beforeAll(async () => {
  world = await setting();
  world.write('errand.json', world.written);
  // Without its scripts, since `npm pack` would build anew under the other tests.
  installed = dirname(world.write('node_modules/errand/package.json', manifest));
  for (const path of ['README.md', 'LICENSE', ...manifest.files.filter((path) => !path.startsWith('!'))]) {
    cpSync(join(ROOT, path), join(installed, path), { recursive: true });
  }
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(world.dir, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link);
  }
});
afterAll(() => world.stop());

function start(args, env = {}) {
  const script = join(installed, manifest.bin.errand);
  const child = launch(args, { cwd: world.dir, env: { ...world.env, ...env }, script });
  world.owned({ stop: child.kill });
  return child;
}

it("holds every file that its pages link to, and none of a developer's secrets", async () => {
  world.write('node_modules/errand/examples/agent/.env', 'OPENAI_API_KEY=secret');
  const { stdout } = await promisify(execFile)('npm', ['pack', '--dry-run', '--json'], { cwd: installed });
  const files: string[] = JSON.parse(stdout)[0].files.map(({ path }) => path);
  const targets: string[] = [];
  for (const page of files.filter((file) => file.endsWith('.md'))) {
    marked.walkTokens(marked.lexer(readFileSync(join(installed, page), 'utf8')), (token) => {
      const isLocal = (token.type === 'link' || token.type === 'image') && !/^(\w+:|#)/.test(token.href);
      if (isLocal) targets.push(posix.join(posix.dirname(page), token.href.replace(/\/?(#.*)?$/, '')));
    });
  }

  expect(targets).toContain('examples/README.md');
  expect(targets.filter((target) => !files.some((file) => `${file}/`.startsWith(`${target}/`)))).toEqual([]);
  expect(files).not.toContain('examples/agent/.env');
});

it('does not start a worker that is asked for traces, and names the packages', async () => {
  const { code, stderr } = await start(['worker'], { OTEL_EXPORTER_OTLP_ENDPOINT: world.shop.url }).ended;
  expect(code).toBe(1);
  expect(stderr).toMatch(/run: npm install @opentelemetry\/exporter-trace-otlp-http@0\.\d+.*sdk-trace@2\S+\n$/);
});

it("shows a model a PDF's text, and names the package that would draw its pages", async () => {
  const dev = start(['dev', '--port', '0']);
  const [, url] = await dev.printed(/Chat and API +(\S+)/);
  const attachments = Object.entries({ 'bill.pdf': 'Total 42', 'scan.pdf': '' }).map(([name, text]) => ({
    name,
    mediaType: 'application/pdf',
    data: pdfOf([text]).toString('base64'),
  }));
  const path = `/v1/conversations/${world.env.TEMPORAL_TASK_QUEUE}/messages`;
  expect(await (await requester(url)(path, { text: 'Read these', attachments })).json()).toMatchObject({
    kind: 'answer',
  });

  expect(JSON.stringify(world.model.requests.at(-1))).toMatch(/Total 42.*scan\.pdf.* could not be used/);
  expect(dev.output.stderr).toContain('npm install @napi-rs/canvas@');
  expect((await start(['doctor']).ended).stdout).toMatch(/PDF +no page images.*npm install @napi-rs\/canvas@/);
});
