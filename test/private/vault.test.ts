import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { parseConfig } from '../../support/load-config.js';
import { markFile } from '../../support/personal/signal.js';
import { createVault } from '../../support/personal/vault.js';
import { callOf, commit, filesHold, keyOf, onEachDatabase, open, sqlitePlace, stepOf } from '../store/stores.js';
import { CARD, kinds } from './support.js';

const config = parseConfig({ private: kinds }, '.', {});
const MINUTE = 60_000;
const newKey = () => randomBytes(32).toString('base64');

const mark = ({ privateValues }, text, options = {}) =>
  createVault(config, privateValues).conceal('c', (marker) => marker.text(text), options);
const kept = async ({ privateValues }) => [...(await createVault(config, privateValues).valuesOf('c')).values()];

onEachDatabase(({ place, fresh }) => {
  it('gives each value one mark when processes race', async () => {
    const where = await place();
    const stores = [await open(where), await open(where)];
    const addresses = [0, 1, 2, 0, 1, 2, 3, 3].map((n) => `u${n}@example.com`);
    const marks = await Promise.all(addresses.map((address, at) => mark(stores[at % 2], address, { mayBegin: true })));
    const values = await createVault(config, stores[0].privateValues).valuesOf('c');
    expect([values.size, marks.map((each) => values.get(each))]).toEqual([4, addresses]);
  });

  it('reads with any of its keys, and names a key that it lacks', async () => {
    const [where, old] = [await place(), newKey()];
    await mark(await open({ ...where, keys: old }), CARD, { mayBegin: true });
    expect(await kept(await open({ ...where, keys: `${newKey()},${old}` }))).toEqual([CARD]);
    await expect(kept(await open(where))).rejects.toThrow(/Add that key/);
  });

  it("keeps a limit's total when a key is first set, and when it is replaced", async () => {
    const [where, old] = [await place(), newKey()];
    const takes = [];
    for (const keys of [undefined, old, `${newKey()},${old}`]) {
      const { privateValues, quotas } = await open({ ...where, keys });
      const [key, ...formerKeys] = await privateValues.digestsOf('a plain hash');
      const quota = { key, formerKeys, amount: 1, max: 2, rule: 'policy[0].limit' };
      takes.push({ key, isTaken: !(await quotas.take([quota], { callId: key, now: 1 })) });
    }
    expect(takes.map(({ isTaken }) => isTaken)).toEqual([true, true, false]);
    expect(new Set(takes.map(({ key }) => key)).size).toBe(3);
  });

  it('keeps nothing of a result for a conversation that is gone', async () => {
    const store = await open(await place());
    expect([await mark(store, CARD), await kept(store)]).toEqual(['[card#1]', []]);
  });

  it('erases a value in time, but not during a turn or a wait, nor one of the context', async () => {
    const store = await fresh();
    const after = async (minutes) => store.prune({ now: Date.now() + minutes * MINUTE }).then(() => kept(store));
    await mark(store, CARD);
    await mark(store, 'ann@example.com', { lasting: true });
    expect(await after(29)).toHaveLength(2);
    await store.turns.save(keyOf(1), stepOf('admit'));
    expect(await after(31)).toHaveLength(2);
    await commit(store, 1, { state: { waits: [{ callId: 'w', waitingFor: 'approver' }] } });
    expect(await after(600)).toHaveLength(2);
    await commit(store, 2);
    expect(await after(31)).toEqual(['ann@example.com']);
    expect(await mark(store, CARD)).toBe('[card#2]');
  });
});

it("leaves no byte of an erased value in SQLite's files, and keeps one while a write is unsettled", async () => {
  const where = sqlitePlace();
  const store = await open(where);
  const holds = () => store.prune({ now: Date.now() + 31 * MINUTE }).then(() => filesHold(where.dataDir, CARD));
  await store.conversations.ensure('c', 'run');
  await mark(store, CARD);
  await commit(store, 1, { calls: [callOf('w', { status: 'unknown' })] });
  expect(await holds()).toBe(true);
  await commit(store, 2, { calls: [callOf('w', { status: 'failed' })] });
  expect(await holds()).toBe(false);
});

it.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('marks a text file in %s, and leaves the rest of it as it is', async (_, encode) => {
  const vault = createVault(config, (await open(sqlitePlace())).privateValues);
  const marked = async (bytes) => (await vault.conceal('c', (marker) => markFile(marker, { name: 'a', bytes }))).bytes;
  const [plain, secret] = [encode('Jõgi;Müller\r\n'), encode(`Jõgi;${CARD};ann@example.com\r\n`)];
  expect(await marked(secret)).toEqual(encode('Jõgi;[card#1];[email#1]\r\n'));
  expect(await marked(plain)).toBe(plain);
  expect(plain).toEqual(encode('Jõgi;Müller\r\n'));
});
