import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { fails, freePort, launch, makeFolder, ROOT, serve, setting, testTemporal } from '../support/index.js';
import { MODEL_KEY } from '../support/setting.js';

async function world(options?) {
  const made = await setting(options);
  onTestFinished(made.stop);
  return made;
}

async function emptyFolder(files = {}) {
  await testTemporal();
  const folder = makeFolder(files);
  onTestFinished(folder.remove);
  const read = (name) => readFileSync(join(folder.dir, name), 'utf8');
  return { ...folder, read, run: (...args) => launch(args, { cwd: folder.dir }).ended };
}

describe('init', () => {
  it('writes a starter that fits the JSON Schema', async () => {
    const { run, read } = await emptyFolder();
    expect((await run('init')).code).toBe(0);
    const schema = JSON.parse(readFileSync(join(ROOT, 'dist/errand.schema.json'), 'utf8'));
    const fits = new Ajv({ strict: false, validateFormats: false }).compile(schema);
    expect(fits({ ...parse(read('errand.yaml')), model: { name: 'm' }, limits: { taskTtl: '5m' } })).toBe(true);
    expect(fits({ limits: { maxturns: 5 } })).toBe(false);
  });

  it.each(['errand.json', 'errand-tools.ts'])('writes nothing if %s is there', async (name) => {
    const { run, read, dir } = await emptyFolder({ [name]: 'mine' });
    expect(await run('init')).toMatchObject({ code: 1, stderr: expect.stringContaining(`${name} is already there`) });
    expect([readdirSync(dir), read(name)]).toEqual([[name], 'mine']);
  });

  it('starts from an OpenAPI document, and names the writes', async () => {
    const { shop } = await world();
    const { run } = await emptyFolder({ 'api: v1/shop #2.json': { ...shop.document, servers: undefined } });
    const { stdout } = await run('init', '--openapi', 'api: v1/shop #2.json', '--config', 'deploy/errand.yaml');
    expect(stdout).toMatch(/placeOrder\n {2}refundOrder\n {2}closeAccount\n.*set baseUrl/s);
    expect(stdout).not.toContain('getOrder');
    expect((await run('tools', '--config', 'deploy/errand.yaml')).stdout).toMatch(/^getOrder +read/m);
  });

  it('only counts the writes of a large document', async () => {
    const paths = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`/things${n}`, { get: {}, post: {} }]));
    const { run } = await emptyFolder({ 'big.json': { openapi: '3.0.3', paths } });
    const { stdout } = await run('init', '--openapi', 'big.json');
    expect(stdout).toMatch(/Reads: 300\. Writes, .*: 300\.\n"npx errand tools" lists them/);
    expect(stdout.split('\n').length).toBeLessThan(12);
  });

  it('writes nothing for a document that it cannot read', async () => {
    const { run, dir } = await emptyFolder({ 'notes.json': { hello: 1 } });
    expect((await run('init', '--openapi', 'notes.json')).stderr).toContain('is not an OpenAPI');
    expect(readdirSync(dir)).toEqual(['notes.json']);
  });
});

it('prints a large catalog whole, and ends although a module keeps a timer', async () => {
  const code = `import { defineTool } from 'errand';
    setInterval(() => {}, 1000);
    export default Array.from({ length: 2000 }, (_, n) =>
      defineTool({ name: 'tool' + n, description: 'Does a thing. '.repeat(30), run() {} }));`;
  const { run } = await world({ config: { tools: [{ module: 'many.js' }] }, files: { 'many.js': code } });
  const listed = JSON.parse((await run('tools', '--json')).stdout);
  expect(listed).toHaveLength(2000);
  expect(Object.keys(listed[0])).toEqual(['name', 'description', 'parameters', 'effect']);
});

describe('doctor', () => {
  it('passes a sound set-up', async () => {
    const { code, stdout } = await (await world()).run('doctor');
    expect(stdout.match(/^ok +\w+/gm)).toHaveLength(5);
    expect(code).toBe(0);
  });

  it("sends the model the team's tools, and shows the server's objection without the key", async () => {
    const { run, model } = await world();
    model.script(({ request }) => fails(400, `${request.tools[1].function.name} is refused for ${MODEL_KEY}`));
    expect((await run('doctor')).stdout).toMatch(/FAIL +Model.*The server says: .*\w+ is refused for …/s);
  });

  it('names each part that fails, and goes on', async () => {
    const { run, model } = await world({ config: { tools: [{ openapi: 'gone.yaml' }] }, env: { ERRAND_STORE: 'x' } });
    model.next(fails(401, 'invalid_api_key'));
    const { code, stdout } = await run('doctor');
    expect(stdout).toMatch(/ok +Temporal.*FAIL +Store.*FAIL +Tools.*gone\.yaml.*FAIL +Model.*401.*apiKey/s);
    expect(code).toBe(1);
  });
});

describe('a start that cannot work', () => {
  const oneLine = (pattern) => ({ code: 1, stderr: expect.stringMatching(new RegExp(`^.*${pattern}.*\n$`)) });

  it('says that there is no configuration', async () => {
    expect(await (await emptyFolder()).run('dev')).toMatchObject(oneLine('errand init'));
  });

  it('says that the port is in use', async () => {
    const { run, owned } = await world();
    const { port } = new URL(owned(await serve(() => {})).url);
    expect(await run('dev', '--port', port)).toMatchObject(oneLine(`${port} is in use.*--port`));
  });

  it('says that Temporal is unreachable', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const { run } = await world({ env: { TEMPORAL_ADDRESS: address } });
    expect(await run('worker')).toMatchObject(oneLine(`Cannot reach .*${address}`));
  });
});

it("serves a worker's metrics on loopback, and stops at SIGTERM", async () => {
  const worker = (await world()).start(['worker', '--metrics-port', '0']);
  const [url] = await worker.printed(/http:\/\/127\.0\.0\.1:\d+\/metrics/);
  await worker.printed(/task queue/);
  expect(await (await fetch(url)).text()).toContain('# HELP errand_');
  expect((await worker.kill('SIGTERM')).code).toBe(0);
});
