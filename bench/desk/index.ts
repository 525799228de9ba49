// Times the desk's queries among 100,000 conversations: npx jiti bench/desk/index.ts. The rows are made in SQL, in a
// fresh SQLite store and, with ERRAND_TEST_POSTGRES, in a fresh schema of that database.
import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createStaff } from '../../client/operator/staff.js';
import { newConversation } from '../../protocol/conversation.js';
import { openStore, type StoreLocation } from '../../store/open.js';
import type { Engine } from '../../store/sql/engine.js';
import { openPostgres } from '../../store/sql/postgres.js';
import { openSqlite } from '../../store/sql/sqlite.js';

const CONVERSATIONS = 100_000;
const SAMPLES = 5;
/** So that the conversations span a week. */
const APART_MS = 6000;

const now = Date.now();
const each = `with recursive ns(n) as (select 1 union all select n + 1 from ns where n < ${CONVERSATIONS})`;
const at = `${now} - cast(n as bigint) * ${APART_MS}`;
const state = JSON.stringify({ ...newConversation(), originalQuery: 'x'.repeat(1000) });

const FILLING = [
  `${each} insert into conversations (id, turn, committed_seq, cache_epoch, owner, phase, attention_at, updated_at, state)
    select 'c' || n, 3, 0, 0, 'u' || (n % 30000), case when n % 100 = 0 then 'human' else 'idle' end,
      case when n % 50 = 0 then ${at} end, ${at}, '${state}' from ns`,
  ...[1, 2].map(
    (
      call,
    ) => `${each} insert into calls (call_id, conversation_id, tool, signature, effect, status, cached, at, cache_epoch, args, body)
      select '${call}-' || n, 'c' || n, 'tool' || (n % 10), 's', 'read', case when n % 20000 = 0 then 'unknown' else 'ok' end,
        0, ${at}, 0, '{}', '${'x'.repeat(300)}' from ns`,
  ),
  ...['conversation', 'reply', 'cost', 'started', 'ok'].map(
    (name, place) => `${each} insert into tallies
      select ${at}, 0, 'errand', '${name}', ${place < 3 ? `''` : `'tool' || (n % 10)`}, '', 1, 1 from ns`,
  ),
];

async function measure(location: StoreLocation, engine: Engine) {
  const store = await openStore(location);
  for (const sql of FILLING) await engine.write(({ execute }) => execute(sql, []), false);
  await store.prune({ now });
  if (engine.name === 'postgres') await engine.read('analyze conversations, calls, tallies', []);
  const staff = createStaff(store);
  const queries = {
    'the queue, of 2,000': () => staff.conversations({ attention: true }),
    'the latest conversations': () => staff.conversations(),
    'by user': () => staff.conversations({ userId: 'u17' }),
    'by phase': () => staff.conversations({ phase: 'human' }),
    "a conversation's calls": () => staff.calls({ conversationId: 'c500' }),
    '10 unknown calls among 200,000': () => staff.calls({ status: 'unknown' }),
    "a week's stats": () => staff.stats(),
  };
  for (const [name, ask] of Object.entries(queries)) {
    const times: number[] = [];
    while (times.length < SAMPLES) {
      const start = performance.now();
      await ask();
      times.push(performance.now() - start);
    }
    console.log(`${engine.name}  ${name}: ${times.sort((a, b) => a - b)[SAMPLES >> 1]?.toFixed(1)} ms`);
  }
  await store.close();
}

const dataDir = await mkdtemp(join(tmpdir(), 'errand-desk-'));
const sqlite = await openSqlite(dataDir);
await measure({ dataDir }, sqlite).finally(() => sqlite.close().then(() => rm(dataDir, { recursive: true })));

if (process.env.ERRAND_TEST_POSTGRES) {
  const schema = `desk_${randomUUID().replaceAll('-', '')}`;
  const url = new URL(process.env.ERRAND_TEST_POSTGRES);
  url.searchParams.set('options', `-c search_path=${schema}`);
  const postgres = await openPostgres(url.href);
  await postgres.read(`create schema ${schema}`, []);
  await measure({ dataDir, url: url.href }, postgres).finally(() =>
    postgres.read(`drop schema ${schema} cascade`, []).then(() => postgres.close()),
  );
}
