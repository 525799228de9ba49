import { expect, it, onTestFinished } from 'vitest';
import { configOf } from '../../protocol/config/assistants.js';
import { loadConfig, parseConfig } from '../../support/load-config.js';
import { makeFolder } from '../support/folder.js';

async function load(yaml: string, env = {}) {
  const { dir, remove } = makeFolder({ 'errand.yaml': yaml });
  onTestFinished(remove);
  return loadConfig(`${dir}/errand.yaml`, env);
}

it('replaces a key whole, and inherits each that is left out', () => {
  const top = {
    memory: true,
    timeZone: 'Europe/Tallinn',
    limits: { maxTurns: 9 },
    model: { name: 'a', apiKey: 'key' },
  };
  const north = { model: { name: 'b' }, limits: { maxSteps: 3 }, timeZone: undefined };
  const config = parseConfig({ ...top, assistants: { north, south: {} } }, '.');

  expect(configOf(config, 'north')).toMatchObject({
    assistant: 'north',
    memory: config.memory,
    timeZone: 'Europe/Tallinn',
    limits: { maxTurns: 5, maxSteps: 3 },
  });
  expect(configOf(config, 'north').model.apiKey).toBeUndefined();
  expect(configOf(config, 'south')).toEqual({ ...config, assistant: 'south', placeOf: expect.any(Function) });
  expect(() => configOf(config, 'constructor')).toThrow(
    'no assistant "constructor". The configuration has: errand, north',
  );
});

it('reads YAML as it is typed, and places a key where it was written', async () => {
  const yaml = `policy: []\nassistants:\n  bare:\n  42:\n    limits:\n      maxTurns: \${TURNS}\n`;
  const config = await load(yaml, { TURNS: '7' });
  expect(configOf(config, 'bare').limits.maxTurns).toBe(5);
  expect(configOf(config, '42').limits.maxTurns).toBe(7);
  expect(configOf(config, '42').placeOf(['limits', 'maxTurns'])).toMatch(/:6:7$/);
  expect(configOf(config, '42').placeOf(['policy'])).toMatch(/:1:1$/);
});

it.each([
  ['north: { gateway: {} }', /north.gateway: can be set only at the top level, since all assistants share one gateway/],
  ['north: { retention: 1d }', /north.retention: can be set only at the top level/],
  ['north: { assistants: {} }', /assistants do not nest/],
  ['north: { instructons: Hi }', /north.instructons: unknown key. Did you mean "instructions"/],
  ['north: { model: {} }', /north.model.name: is required/],
  ['errand: {}', /"errand" is the name of the top-level assistant/],
  ['North Skis: {}', /a name is up to 64 letters/],
])('refuses %s', async (line, fault) => {
  await expect(load(`assistants:\n  ${line}\n`)).rejects.toThrow(fault);
});
