import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { loadInstructions } from '../../activities/prompt/instructions.js';
import { readSkills } from '../../activities/prompt/skill-folders.js';
import { loadSkills } from '../../activities/prompt/skills.js';
import { parseConfig } from '../../support/load-config.js';
import { eventually, makeFolder, respond, serve } from '../support/index.js';

function configWith(written, files = {}) {
  const { dir, remove } = makeFolder(files);
  onTestFinished(remove);
  return parseConfig(written, dir);
}

const turn = { options: {}, past: { turns: [] }, entries: [] };

describe('instructions', () => {
  it('join in order, and apply only with their tools', async () => {
    const instructions = ['Be brief.', { file: 'tone.md' }, { text: 'Mind refunds.', tools: ['refundOrder'] }];
    const source = await loadInstructions(configWith({ instructions }, { 'tone.md': '\ufeffBe kind.\r\nSmile.\r\n' }));
    expect(source.text(turn, ['getOrder']).system).toBe('Be brief.\n\nBe kind.\nSmile.');
    expect(source.text(turn, ['refundOrder']).system).toContain('Mind refunds.');
  });

  it('follow a URL, and keep the last text while it fails', async () => {
    let answer = [200, 'First'];
    let fetches = 0;
    const server = await serve((_request, response) => {
      fetches++;
      respond(response, ...answer);
    });
    onTestFinished(server.stop);
    const source = await loadInstructions(configWith({ instructions: { url: server.url, refresh: '1ms' } }));
    const current = () => source.text(turn, []).system;

    answer = [500, 'Broken'];
    await eventually(() => current() && fetches > 2);
    expect(current()).toBe('First');
    answer = [200, 'Second'];
    await eventually(() => current() === 'Second');
  });

  it('stop the start when they cannot be had, without showing a credential', async () => {
    const server = await serve((_request, response) => respond(response, 404));
    onTestFinished(server.stop);
    const load = (instructions) => loadInstructions(configWith({ instructions }));
    await expect(load({ url: `${server.url}/rules?key=secret` })).rejects.toThrow(/\/rules: HTTP 404$/);
    await expect(load({ file: 'gone.md' })).rejects.toThrow(/Cannot read .*gone\.md/);
    expect(() => load([{ flie: 'a.md' }])).toThrow(/Did you mean "file"/);
  });
});

describe('a skill', () => {
  const SKILL = '---\nname: returns\ndescription: Handles returns.\n---\nAsk for the receipt.\n';

  it.each([
    ['a byte order mark and Windows line ends', `\ufeff${SKILL.replaceAll('\n', '\r\n')}`],
    ['blank lines and trailing spaces', `\n${SKILL.replaceAll('\n', ' \n')}`],
    [
      'no name, and a folded description',
      '---\ndescription: >\n  Handles\n  returns.\nlicense: MIT\n---\nAsk for the receipt.',
    ],
  ])('is read with %s', async (_, text) => {
    const { dir } = configWith({}, { 'returns/SKILL.md': text });
    expect([...(await readSkills(['.'], dir)).values()]).toMatchObject([
      { name: 'returns', description: 'Handles returns.', body: 'Ask for the receipt.' },
    ]);
  });

  it('keeps any description and body', async () => {
    const { dir, write, remove } = makeFolder();
    onTestFinished(remove);
    const body = fc.array(fc.oneof(fc.string(), fc.constant('---'))).map((lines) => lines.join('\n').trim());
    const property = fc.asyncProperty(
      fc.stringMatching(/^[!-~]{1,20}( [!-~]{1,9})?$/),
      body,
      async (description, body) => {
        write('SKILL.md', `---\n${stringify({ name: 'any', description })}---\n${body}`);
        expect((await readSkills(['.'], dir)).get('any')).toMatchObject({ description, body });
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 60 });
  });

  it.each([
    [{ 'a/SKILL.md': 'Just text' }, /SKILL\.md must begin with a description/],
    [{ 'a/SKILL.md': '---\nname: a\n---\n' }, /tells the model when to load/],
    [{ 'a/SKILL.md': '---\ndescription: Use when: asked\n---\n' }, /SKILL\.md is not YAML/],
    [{ 'a/SKILL.md': SKILL, 'b/SKILL.md': SKILL }, /Two skills are named "returns"/],
    [{ 'a/README.md': '' }, /has a SKILL\.md/],
  ])('is refused at start-up: %j', async (files, message) => {
    await expect(loadSkills(configWith({ skills: '.' }, files))).rejects.toThrow(message);
  });

  it('gives its own files and no others', async () => {
    const files = { 'r/SKILL.md': SKILL, 'r/forms/a.md': 'Form A', 'r/.env': 'hidden', 'other.txt': 'outside' };
    const config = configWith({ skills: 'r' }, files);
    symlinkSync(join(config.dir, 'other.txt'), join(config.dir, 'r/link.txt'));
    const [tool] = (await loadSkills(config)).tools;
    expect(await tool.run({ name: 'returns', file: './forms/a.md' })).toEqual({ ok: true, body: 'Form A' });
    for (const file of ['../other.txt', '.env', 'link.txt']) {
      expect((await tool.run({ name: 'returns', file })).ok).toBe(false);
    }
  });
});
