// A configuration that changes under a running `errand dev`, `worker` or `serve`.
import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { requester } from '../support/chat.js';
import { calls, eventually, ROOT, says, serve, setting } from '../support/index.js';

const OUTCOME = /^(Reloaded|Could not reload)/gm;

async function world(options?) {
  const made = await setting(options);
  onTestFinished(made.stop);
  return made;
}

/** Does something to a running command, and gives what it prints about the reload that follows. */
async function reloadAfter({ output }, act) {
  const [out, err] = [output.stdout.length, output.stderr.length];
  act();
  return eventually(() => {
    const printed = output.stdout.slice(out) + output.stderr.slice(err);
    return printed.match(OUTCOME) && printed;
  });
}

function senderTo(url) {
  return async (text, { id = randomUUID(), ...more } = {}) =>
    (await requester(url)(`/v1/conversations/${id}/messages`, { text, ...more })).json();
}

async function dev(options, args = []) {
  const made = await world(options);
  const child = made.start(['dev', '--port', '0', ...args]);
  const [, url] = await child.printed(/Chat and API +(\S+)/);
  const save = (name, content) => reloadAfter(child, () => made.write(name, content));
  const configure = (changes) => save('errand.json', { ...made.written, ...changes });
  return { ...made, child, say: senderTo(url), save, configure };
}

const skill = (description) => `---\ndescription: ${description}\n---\nDo it.`;

it('reloads each kind of file that a configuration names, and keeps the old one past a fault', async () => {
  const { model, shop, dir, write, child, say, save, configure } = await dev({
    config: { instructions: [{ file: 'style.md' }], knowledge: 'help', skills: ['skills'] },
    files: { 'style.md': 'Be terse.', 'help/a/hours.md': 'We open at nine.', 'skills/wrap/SKILL.md': skill('Wraps.') },
  });
  const prompt = async (text = 'Tell me a story', more = {}) => {
    await say(text, more);
    return JSON.stringify(model.requests.at(-1));
  };

  // As vim and most IDEs save. Twice, since a watch on the file itself would end with the first.
  for (const style of ['Be florid.', 'Be gloomy.']) {
    const rename = () => renameSync(write('.style.md.tmp', style), join(dir, 'style.md'));
    expect(await reloadAfter(child, rename)).toBe('Reloaded the configuration after a change to style.md.\n');
    expect(await prompt()).toContain(style);
  }
  await save('help/a/parking.md', 'Parking is behind the bakery.');
  expect(await prompt('Where is the parking?')).toContain('behind the bakery');
  await save('skills/engrave/SKILL.md', skill('Engraves a gift.'));
  expect(await prompt()).toContain('Engraves a gift.');
  await save('shop.json', JSON.stringify(shop.document).replace('"getOrder"', '"fetchOrder"'));
  expect(await prompt()).toContain('fetchOrder');

  expect(await save('errand.json', '{\n  "modle": {}\n}')).toMatch(/stays in use.\n.*errand.json:2:3: .*modle/);
  expect(await configure({ assistants: { north: { instructions: [{ file: 'north.md' }] } } })).toMatch(/north\.md/);
  expect(await prompt()).toContain('Be gloomy.');
  await save('north.md', 'Be frosty.');
  expect(await prompt('Tell me a story', { assistant: 'north' })).toContain('Be frosty.');
});

it.each([
  ['ts', {}, 'export const word: string ='],
  ['js', { type: 'module' }, 'export const word ='],
  ['cjs', {}, 'exports.word ='],
])('reloads what a configuration in code imports from a .%s file', async (ending, manifest, assign) => {
  const entry = ending === 'ts' ? 'code/errand.ts' : 'code/errand.mjs';
  const config = (from) => `import { defineTool } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
    import { word } from './${from}.${ending}';
    let count = 0;
    export default {
      instructions: [{ file: 'style.md' }],
      tools: [defineTool({ name: 'tellWord', description: 'Tell the word', readOnly: true, run: () => word + ++count })],
      overrides: { tellWord: { template: '{{ result }}' } },
    };`;
  const files = {
    'code/package.json': manifest,
    'code/style.md': 'Be terse.',
    [entry]: config('lib/word'),
    [`code/lib/word.${ending}`]: `${assign} 'one';`,
  };
  const { say, save } = await dev({ files }, ['--config', entry]);
  // In one conversation, which reuses a read until the next reload.
  const id = randomUUID();
  const word = async () => (await say('Tell the word', { id })).text;

  expect(await word()).toBe('one1');
  await save('code/style.md', 'Be florid.');
  expect(await word()).toBe('one2');
  await save(`code/lib/word.${ending}`, `${assign} 'two';`);
  expect(await word()).toBe('two1');

  expect(await save(entry, config('other'))).toMatch(/stays in use.*other/s);
  expect(await save(`code/other.${ending}`, `${assign} 'three`)).toMatch(/stays in use.*other/s);
  expect((await say('Tell the word')).text).toBe('two2');
  await save(`code/other.${ending}`, `${assign} 'three';`);
  expect(await word()).toBe('three1');
});

it('asks again for a confirmation whose tool has changed, and ends a write whose assistant is removed', async () => {
  const { model, shop, say, configure } = await dev({ config: { assistants: { north: {} } } });
  model.when('refund', calls('refundOrder', { orderId: 'A-1001' }));
  model.when('yes', says('Refunded.'));
  const chat = { id: randomUUID(), assistant: 'north' };

  const asked = await say('Please refund A-1001', chat);
  await configure({ overrides: { refundOrder: { timeout: '50s' } } });
  const again = await say('yes', chat);
  expect(again.kind).toBe('confirmation');
  expect(again.pending[0].callId).not.toBe(asked.pending[0].callId);

  let answer = (_?) => {};
  shop.on('refundOrder', { wait: new Promise((resolve) => (answer = resolve)) });
  const reply = say('yes', chat);
  await eventually(() => shop.received('refundOrder').length > 0);
  await configure({ assistants: {} });
  answer();
  expect((await reply).calls).toMatchObject([{ tool: 'refundOrder', status: 'ok' }]);
  expect(shop.received('refundOrder')).toHaveLength(1);
  expect((await say('Hello', chat)).detail).toContain('"north"');
});

it('reloads a worker and a gateway on SIGHUP, and ends an MCP server once its write has', async () => {
  const held = [];
  const bank = await serve((_, response, pid) => held.push({ pid: Number(pid), response }));
  onTestFinished(bank.stop);
  const server = `import { serverOf } from '${pathToFileURL(join(ROOT, 'test/tools/mcp-server.js'))}';
    import { serveStdio } from '${import.meta.resolve('@modelcontextprotocol/server/stdio')}';
    const pay = () => fetch('${bank.url}', { method: 'POST', body: String(process.pid) }).then(() => ({ content: [] }));
    serveStdio(() => serverOf({ pay }));`;
  const tools = [{ mcp: { command: process.execPath, args: ['server.mjs'] }, confirm: 'none' }];
  const { start, write, written, model } = await world({ config: { tools }, files: { 'server.mjs': server } });
  model.when('Pay', calls('pay'), says('Paid.'));
  const [worker, gateway] = [start(['worker']), start(['serve', '--port', '0'])];
  const say = senderTo((await gateway.printed(/http:\S+/))[0]);
  await Promise.all([worker, gateway].map((child) => child.printed(/kill -HUP/)));
  const hangUp = (child) => reloadAfter(child, () => process.kill(child.pid, 'SIGHUP'));

  const first = say('Pay the bill');
  const old = await eventually(() => held[0]);
  write('errand.json', { ...written, overrides: { pya: { deny: true } } });
  expect(await hangUp(worker)).toMatch(/stays in use.\nOverride "pya" matches no tool/);
  write('errand.json', { ...written, assistants: { north: {} } });
  for (const child of [worker, gateway]) expect(await hangUp(child)).toMatch(/^Reloaded/);

  const second = say('Pay the rent', { assistant: 'north' });
  expect((await eventually(() => held[1])).pid).not.toBe(old.pid);
  for (const { response } of held) response.end();
  for (const reply of [first, second]) expect((await reply).calls).toMatchObject([{ tool: 'pay', status: 'ok' }]);
  expect(held).toHaveLength(2);
  await vi.waitFor(() => expect(() => process.kill(old.pid, 0)).toThrow('ESRCH'), 30_000);
});
