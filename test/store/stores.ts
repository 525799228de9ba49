// Fresh stores for a test, on each database at hand, and the records that tests put in them.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { describe, onTestFinished, vi } from 'vitest';
import { newConversation } from '../../protocol/conversation.js';
import { openStore, type StoreLocation } from '../../store/open.js';
import type { CallWithBody, Commit, Step, Store } from '../../store/store.js';

export const POSTGRES = process.env.ERRAND_TEST_POSTGRES;

export function sqlitePlace(): StoreLocation {
  const dataDir = mkdtempSync(join(tmpdir(), 'errand-store-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  return { dataDir };
}

export async function askPostgres(sql: string, url = POSTGRES) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

export async function postgresPlace(): Promise<StoreLocation> {
  const schema = `test_${randomUUID().replaceAll('-', '')}`;
  await askPostgres(`create schema ${schema}`);
  onTestFinished(async () => void (await askPostgres(`drop schema ${schema} cascade`)));
  const url = new URL(String(POSTGRES));
  url.searchParams.set('options', `-c search_path=${schema}`);
  url.searchParams.set('application_name', schema);
  return { dataDir: 'unused', url: url.href };
}

/** Two stores opened on one place share nothing but the database, as two processes do. */
export async function open(place: StoreLocation) {
  const store = await openStore(place);
  onTestFinished(() => store.close());
  return store;
}

export function onEachDatabase(tests: (helpers: { place(): Promise<StoreLocation>; fresh(): Promise<Store> }) => void) {
  const helpers = (place: () => Promise<StoreLocation>) => ({
    place,
    /** A store in which conversation `c` has begun. */
    async fresh() {
      const store = await open(await place());
      await store.conversations.ensure('c', 'run');
      return store;
    },
  });
  describe('on SQLite', () => tests(helpers(async () => sqlitePlace())));
  describe.skipIf(!POSTGRES)('on Postgres', () => tests(helpers(postgresPlace)));
}

export const keyOf = (turn: number, conversationId = 'c') => ({ conversationId, turn, messageId: `m${turn}` });

export const stepOf = (name: string, result: unknown = name): Step => ({
  name,
  result,
  record: { kind: 'attempt', usage: { modelCalls: 1, inputTokens: 1, outputTokens: 1 } },
});

export const deltaOf = (text: string, messageId = 'm1') => ({ type: 'delta' as const, data: { messageId, text } });

export const callOf = (callId: string, more: Partial<CallWithBody> = {}): CallWithBody => ({
  callId,
  conversationId: 'c',
  tool: 'placeOrder',
  args: { part: 'bell' },
  signature: 'signature',
  effect: 'write',
  status: 'waiting',
  cached: false,
  at: 1000,
  ...more,
});

type Changes = Partial<Commit> & { text?: string; state?: Partial<Commit['conversation']> };

export function turnOf(turn: number, { text = `answer ${turn}`, state, ...more }: Changes = {}): Commit {
  const { conversationId = 'c', messageId = `m${turn}` } = more;
  const asked = `question ${turn}`;
  return {
    conversationId,
    runId: 'run',
    turn,
    messageId,
    at: 1000 * turn,
    input: { name: 'message', payload: { text: asked } },
    reply: {
      conversationId,
      messageId,
      text,
      language: 'en',
      kind: 'answer',
      missing: [],
      awaitingContinuation: false,
      pending: [],
      calls: [],
      usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 },
      stopReason: 'completed',
    },
    silent: false,
    trace: [],
    conversation: { ...newConversation(), turn, ...state },
    joined: [],
    entries: [{ role: 'assistant', text }],
    lines: [
      { role: 'user', text: asked, messageId, at: 1000 * turn },
      { role: 'assistant', text, messageId, at: 1000 * turn },
    ],
    calls: [],
    voidCache: false,
    ...more,
  };
}

/** Begins the conversation if need be, and commits a turn. */
export async function commit(store: Store, turn: number, changes?: Changes) {
  const ended = turnOf(turn, changes);
  await store.conversations.ensure(ended.conversationId, ended.runId);
  return store.turns.commit(ended);
}

export async function collect<Item>(items: AsyncIterable<Item>) {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** Stops the timer that wakes all watchers now and then, so that only a true wake can end a wait. */
export function withoutSafetyNet() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
}

/** Makes a change, and waits until it wakes a watcher of the conversation. */
export async function nextWake({ events }: Store, conversationId: string, change: () => Promise<unknown>) {
  let unwatch = () => {};
  const woken = new Promise<void>((resolve) => {
    unwatch = events.watch(conversationId, resolve, { progress: true });
  });
  await Promise.all([woken, change()]).finally(unwatch);
}

/** As seen by another process: opening the files here would drop this one's locks on them. */
export const filesHold = (dataDir: string, text: string) => spawnSync('grep', ['-rqaF', text, dataDir]).status === 0;
