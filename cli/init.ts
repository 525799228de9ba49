import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { loadCatalog } from '../activities/tools/catalog.js';
import type { Tool } from '../protocol/tool.js';
import { messageOf, UsageError } from '../support/errors.js';
import { findConfig, parseConfig } from '../support/load-config.js';
import type { Context } from './context.js';
import { type ApiSource, configForApi, configForSample, NO_ADDRESS, SAMPLE_FILE, SAMPLE_TOOLS } from './starter.js';

const MAX_WRITES_SHOWN = 10;

export async function init({ configPath }: Context, { openapi, baseUrl }: Partial<ApiSource>): Promise<void> {
  const file = resolve(configPath ?? findConfig() ?? 'errand.yaml');
  refuseExisting(file);
  if (!/\.ya?ml$/i.test(file)) throw new UsageError(`errand init writes YAML, so ${file} must end in .yaml.`);
  if (baseUrl && !openapi) throw new UsageError('--base-url goes with --openapi.');

  const dir = dirname(file);
  const fromDir = (path: string) => relative(dir, path).replaceAll(sep, '/');
  const schema = fromDir(createRequire(import.meta.url).resolve('#root/dist/errand.schema.json'));
  if (openapi) {
    const given = { openapi: /^https?:\/\//i.test(openapi) ? openapi : fromDir(openapi), baseUrl };
    const { source, tools } = await readApi(given, dir).catch(() =>
      readApi({ ...given, baseUrl: baseUrl ?? NO_ADDRESS }, dir),
    );
    await create({ [file]: configForApi(schema, source) });
    console.log(`\n${summaryOf(tools)}`);
    if (source.baseUrl === NO_ADDRESS) console.log('\nThe document does not say where the API is: set baseUrl first.');
  } else {
    await create({ [file]: configForSample(schema), [join(dir, SAMPLE_FILE)]: SAMPLE_TOOLS });
  }
  console.log('\nNext: npx errand dev');
}

function summaryOf(tools: readonly Tool[]): string {
  const writes = tools.filter(({ effect }) => effect === 'write').map(({ name }) => `  ${name}`);
  const counts = `Reads: ${tools.length - writes.length}. Writes, which the user must confirm: ${writes.length}.`;
  if (writes.length === 0) return counts;
  const advice = 'Mark any that changes nothing as readOnly, in overrides.';
  if (writes.length <= MAX_WRITES_SHOWN) return [counts, ...writes, advice].join('\n');
  const narrow = 'Most assistants need only a few: name them under include, beside openapi.';
  return [counts, `"npx errand tools" lists them. ${advice}`, narrow].join('\n');
}

async function readApi(source: ApiSource, dir: string) {
  const catalog = await loadCatalog(parseConfig({ tools: [source] }, dir));
  await catalog.close();
  return { source, tools: catalog.tools };
}

function refuseExisting(file: string): void {
  if (existsSync(file)) throw new UsageError(`${file} is already there, so nothing was written.`);
}

async function create(files: Record<string, string>): Promise<void> {
  Object.keys(files).forEach(refuseExisting);
  for (const [file, text] of Object.entries(files)) {
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text, { flag: 'wx' });
    } catch (cause) {
      throw new UsageError(`Cannot write ${file}: ${messageOf(cause)}`, { cause });
    }
    console.log(`Wrote ${relative('.', file)}`);
  }
}
