import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { parseYaml } from '../../support/config-yaml.js';
import { UsageError } from '../../support/errors.js';
import { findConfig, loadConfig, parseConfig } from '../../support/load-config.js';
import { nearest } from '../../support/nearest.js';
import { makeFolder } from '../support/index.js';

const folder = makeFolder();
afterAll(folder.remove);

const load = (text, env = {}, name = 'errand.yaml') => loadConfig(folder.write(name, text), env);
const complaintOf = async (...given: Parameters<typeof load>) => {
  const error = await load(...given).catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  return error.message.replaceAll(`${folder.dir}/`, '');
};
const variable = (name) => `\${${name}}`;

describe('a valid configuration', () => {
  it('reads the same from YAML, JSON and TypeScript', async () => {
    const written = { instructions: `Serve ${variable('SHOP')}.`, limits: { taskTtl: '5m' } };
    const code = `import { defineConfig } from 'errand';\nexport default defineConfig(${JSON.stringify(written)});`;
    const files = {
      'same.yaml': stringify(written),
      'same.json': JSON.stringify(written, null, '\t'),
      'same.ts': code,
    };
    for (const [name, text] of Object.entries(files)) {
      expect(await load(text, { SHOP: 'Spokes' }, name)).toMatchObject({
        instructions: [{ text: 'Serve Spokes.' }],
        limits: { taskTtl: 300_000, maxTurns: 5 },
        dir: folder.dir,
      });
    }
  });

  it('may come from Windows, or have sections with every line commented out', async () => {
    const defaults = parseConfig({}, folder.dir);
    expect(await load('\ufeffmodel:\r\n  # name: x\r\ntools:\r\noverrides:\r\nlimits:\r\n')).toEqual({
      ...defaults,
      placeOf: expect.any(Function),
    });
  });

  it('may close a bracket under its key, as JSON does', async () => {
    expect((await load('limits: {\n  maxTurns: 3,\n}\n')).limits.maxTurns).toBe(3);
  });

  it('shares settings by aliases, each of which means the latest anchor before it', async () => {
    const uses = Array.from({ length: 200 }, (_, n) => `  t${n}: { <<: *safe, idempotent: true }`);
    const anchors = ['  a: &safe { confirm: &who approver }', '  b: { confirm: &who none }'];
    const { overrides } = await load(['overrides:', ...anchors, ...uses, '  c: { confirm: *who }'].join('\n'));
    expect(overrides).toMatchObject({ t199: { confirm: 'approver', idempotent: true }, c: { confirm: 'none' } });
  });

  it('holds the same values as the YAML that was written', () => {
    const isKept = (value) => {
      const text = stringify({ value, again: value });
      expect(parseYaml('errand.yaml', text).value).toEqual(parse(text));
    };
    fc.assert(fc.property(fc.jsonValue(), isKept), { seed: 4 });
  });

  it('takes numbers and switches from variables, and leaves text that looks like one alone', async () => {
    const text = `instructions: ${variable('N')}\ncache: ${variable('ON')}\nlimits:\n  budgetUsd: ${variable('N')}`;
    const config = await load(text, { N: '0.50', ON: 'false' });
    expect(config).toMatchObject({ instructions: [{ text: '0.50' }], cache: false, limits: { budgetUsd: 0.5 } });
  });

  it('uses the fallback of a variable that is unset or empty', () => {
    const nameWith = (env) => parseConfig({ model: { name: variable('NAME:-small') } }, '.', env).model.name;
    expect([{}, { NAME: '' }, { NAME: 'large' }].map(nameWith)).toEqual(['small', 'small', 'large']);
  });

  it('leaves an escaped variable, and a price in a template, as they are', () => {
    const template = `$${variable('HOME')} costs ${variable('{ result.price }')}`;
    const { overrides } = parseConfig({ overrides: { quote: { template } } }, '.', {});
    expect(overrides.quote.template).toBe(template.slice(1));
  });

  it("takes any variable's value as text, and never expands it again", () => {
    const values = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom(variable('OTHER'), '$&', 'a\nlimits: {}'));
    const isVerbatim = (value) =>
      parseConfig({ model: { name: variable('NAME') } }, '.', { NAME: value }).model.name === value;
    fc.assert(fc.property(values, isVerbatim), { seed: 1 });
  });
});

describe('a faulty configuration', () => {
  it.each([
    ['limits:\n  maxturns: 3', 'errand.yaml:2:3: limits.maxturns: unknown key. Did you mean "maxTurns"?'],
    ['tools:\n  - openapi: a\n    base_url: b', ':3:5: tools[0].base_url: unknown key. Did you mean "baseUrl"?'],
    ['tools:\n  - endpionts: a', ':2:5: tools[0].endpionts: unknown key. Did you mean "endpoints"?'],
    ['tools:\n  - ./shop.yaml', ':2:5: tools[0]: must have one of the keys openapi'],
    ['tools:\n  - mcp: { comand: node }', 'tools[0].mcp.comand: unknown key. Did you mean "command"?'],
    ['overrides:\n  buy: { zzz: 1 }', 'overrides.buy.zzz: unknown key. The keys here are: readOnly, confirm'],
    ['overrides:\n  buy:\n    deny:', ':3:5: overrides.buy.deny: has no value'],
    ['model: { baseUrl: "http://127.0.0.1/v1" }', ':1:1: model.name: is required'],
    ['limits: { taskTtl: 30 }', 'limits.taskTtl: must be a duration with its unit'],
    [`model:\n  name: ${variable('UNSET')}`, ':2:3: model.name: the environment variable UNSET is not set'],
    ['cache: true\ncache: false', 'errand.yaml:2:1: Map keys must be unique'],
    ['limits:\n\tmaxTurns: 3', 'errand.yaml:2:1: Tabs are not allowed'],
    [`model: { name: ${variable('NAME')} }`, 'Put quotes around a value that holds braces'],
    ['# nothing yet\n', 'errand.yaml is empty'],
    ['```yaml\ncache: true\n```', 'Remove the Markdown fence'],
    ['limits:\n  maxTurns:\u00a03\n  maxSteps: 4', 'no-break space'],
    ['instructions:\u00a0Be brief.\n# A note\ncache: true', 'no-break space'],
    ['- tools', 'expected object'],
    ['limits: &self { again: *self }', 'nests over 64 levels'],
    [`instructions: ${'x'.repeat(2 ** 20)}`, 'is over 1 MiB'],
    [`tools: ${'['.repeat(400_000)}${']'.repeat(400_000)}`, ':1:72: It nests over 64 levels'],
    ['- '.repeat(400_000), 'It nests over 64 levels'],
    [`tools: [${'{},'.repeat(200_000)}]`, ':1:8: This has over 10,000 entries'],
    [
      `a: &a ${'x'.repeat(2 ** 18)}\nb: &b [*a, *a]\nc: [*b, *b]`,
      'With its aliases written out, the file is over 1 MiB',
    ],
    ['limits: &self { <<: *self }', 'nests over 64 levels'],
    ['instructions: *bold*', ':1:15: This alias has no anchor'],
    ['overrides: { 1: {}, "1": {} }', ':1:21: Map keys must be unique'],
    ['instructions: {{ text }}', 'A key must be text. Put quotes around'],
    ['cache: true\n---\ncache: false', ':2:1: A configuration is one YAML document'],
  ])('is refused with the place and the cause (%#)', async (text, complaint) => {
    expect(await complaintOf(text)).toContain(complaint);
  });

  it.each([
    'model: { name: m, apiKey: "sk-hidden }',
    'model: { name: m, apiKey: [sk-hidden] }',
    'model:\n  name: m\n  apiKey: *sk-hidden',
    'model:\n  name: m\n  apiKey: !sk-hidden',
    'model:\n  name: m\n  apiKey: |sk-hidden',
    'model: { name: m, apiKey:sk-hidden }',
    'model: { name: m, baseUrl: "ftp://me:sk-hidden@127.0.0.1" }',
    `limits:\n  maxTurns: ${variable('KEY')}`,
  ])('never has its secret repeated: %j', async (text) => {
    expect(await complaintOf(text, { KEY: 'sk-hidden' })).not.toContain('hidden');
  });

  it('says what a TypeScript file lacks', async () => {
    expect(await complaintOf('export const tools = [];', {}, 'bare.ts')).toMatch(/bare\.ts exports nothing/);
    expect(await complaintOf('export default {{', {}, 'broken.ts')).toMatch(/Cannot load broken\.ts/);
  });

  it('is never guessed among two files', () => {
    folder.write('two/errand.yaml', '');
    folder.write('two/errand.json', {});
    expect(() => findConfig(join(folder.dir, 'two'))).toThrow(/Choose one with --config/);
  });

  it('gives a message, never a crash, whatever the file holds', async () => {
    const keys = fc.constantFrom('tools', 'model', 'overrides', 'limits', 'channels', 'guardrails', '__proto__');
    const texts = fc.oneof(
      fc.string(),
      fc.dictionary(keys, fc.jsonValue()).map((value) => stringify(value)),
    );
    const isHandled = (text) => load(text).then(Boolean, (error) => error instanceof UsageError);
    await fc.assert(fc.asyncProperty(texts, isHandled), { seed: 2, numRuns: 150 });
  });
});

it('suggests a word that has lost any one letter', () => {
  const lostLetter = fc.tuple(fc.stringMatching(/^[a-y]{4,12}$/), fc.nat(3));
  const isFound = ([word, at]) => nearest(word.slice(0, at) + word.slice(at + 1), ['zzzz', word]) === word;
  fc.assert(fc.property(lostLetter, isFound), { seed: 3 });
});
