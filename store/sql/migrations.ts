import { randomUUID } from 'node:crypto';
import { UsageError } from '../../support/errors.js';
import type { Engine, Execute } from './engine.js';

const TIME = 'double precision';

/** Version n is reached by the first n of these. Add to the end, and never change one that has been released. */
const MIGRATIONS: ((engine: Engine['name']) => string[])[] = [
  (engine) => {
    const small = engine === 'sqlite' ? 'without rowid' : '';
    // SQLite's clock function, so that one query text serves both.
    const clock = `create function unixepoch(text) returns ${TIME} language sql stable
      as 'select extract(epoch from statement_timestamp())::float8'`;
    // Large columns come last: SQLite reads a row only as far as it must.
    return [
      ...(engine === 'postgres' ? [clock] : []),
      `create table conversations (
        id text primary key, turn integer not null, last_seq bigint not null, committed_seq bigint not null,
        cache_epoch integer not null, owner text, phase text not null, attention integer not null,
        updated_at ${TIME} not null, state text not null)`,
      'create index conversations_by_time on conversations (updated_at, id)',
      'create index conversations_by_owner on conversations (owner, id) where owner is not null',
      `create table runs (
        conversation_id text not null, run_id text not null, primary key (conversation_id, run_id)) ${small}`,
      `create table barred_runs (run_id text primary key) ${small}`,
      `create table interrupts (
        conversation_id text primary key, kind text not null, message_id text not null, at ${TIME} not null) ${small}`,
      `create table steps (
        conversation_id text not null, turn integer not null, message_id text not null, name text not null,
        position integer not null, at ${TIME} not null, step text not null,
        primary key (conversation_id, turn, message_id, name))`,
      `create table turns (
        conversation_id text not null, turn integer not null, began_by text not null, lines text not null,
        entries text not null, record text not null, primary key (conversation_id, turn))`,
      `create table handled (
        conversation_id text not null, message_id text not null, turn integer not null,
        primary key (conversation_id, message_id)) ${small}`,
      'create table summaries (conversation_id text primary key, through integer not null, text text not null)',
      `create table events (
        conversation_id text not null, seq bigint not null, at ${TIME} not null, type text not null,
        data text not null, primary key (conversation_id, seq))`,
      `create index streamed_events on events (at) where type in ('delta', 'reset', 'reasoning')`,
      `create table calls (
        call_id text primary key, conversation_id text not null, tool text not null, signature text not null,
        effect text not null, status text not null, cached integer not null, fault text, http_status integer,
        at ${TIME} not null, fresh_until ${TIME}, cache_epoch integer not null, leased_at ${TIME}, decided_by text,
        message_id text, args text not null, body text)`,
      'create index calls_by_signature on calls (conversation_id, signature, at)',
      'create index calls_by_conversation on calls (conversation_id, at, call_id)',
      'create index calls_by_time on calls (at, call_id, status, tool)',
      `create table outbox (
        conversation_id text not null, turn integer not null, channel text not null, id text not null,
        at ${TIME} not null, attempts integer not null, due_at ${TIME}, abandoned integer not null, error text,
        body text not null, primary key (conversation_id, turn))`,
      'create index due_pushes on outbox (channel, due_at) where due_at is not null',
      `create table attachments (
        conversation_id text not null, id text not null, unused_since ${TIME}, bytes bytea not null,
        primary key (conversation_id, id))`,
      'create index unused_attachments on attachments (unused_since) where unused_since is not null',
      `create table notes (
        user_id text not null, hash text not null, position integer not null, conversation_id text not null,
        text text not null, primary key (user_id, hash))`,
      'create index notes_by_position on notes (user_id, position)',
      'create index notes_by_conversation on notes (conversation_id)',
      `create table pauses (tool text primary key) ${small}`,
    ];
  },
  () => [
    `create table restarts (
      id text primary key, task_queue text not null, token text not null, leased_at ${TIME} not null,
      forgotten integer not null, run_ids text not null)`,
    'alter table calls add column note text',
    'alter table calls add column rule text',
    'alter table calls add column result_of text',
    'alter table calls add column staff_note text',
    'alter table calls add column settled_by text',
    'create table worker_keys (task_queue text primary key, key_ids text not null)',
    'alter table interrupts add column only_turn integer',
    `create table quotas (
      call_id text not null, key text not null, millionths bigint not null, at ${TIME} not null, expires_at ${TIME},
      conversation_id text, primary key (call_id, key))`,
    'create index quotas_by_key on quotas (key, at, millionths, call_id)',
    'create index expiring_quotas on quotas (expires_at) where expires_at is not null',
    'create index quotas_by_conversation on quotas (conversation_id) where conversation_id is not null',
    `create table jobs (
      id text primary key, conversation_id text not null, kind text not null, ended integer not null,
      due_at ${TIME} not null, job text)`,
    'create index due_jobs on jobs (due_at)',
    'create index jobs_by_conversation on jobs (conversation_id, id)',
    `create index running_workflows on jobs (id) where kind = 'workflow' and ended = 0`,
    // All that is there belongs to the top-level assistant.
    ...['conversations', 'notes'].map(
      (table) => `alter table ${table} add column assistant text not null default 'errand'`,
    ),
    'create index conversations_by_assistant on conversations (assistant, updated_at)',
    // A turn may now push alerts beside its reply. SQLite cannot change a table's key in place.
    `create table pushes (
      conversation_id text not null, turn integer not null, place integer not null, assistant text not null,
      channel text not null, id text not null, at ${TIME} not null, attempts integer not null, due_at ${TIME},
      abandoned integer not null, error text, body text not null, primary key (conversation_id, turn, place))`,
    `insert into pushes
      select conversation_id, turn, 0, 'errand', channel, id, at, attempts, due_at, abandoned, error, body from outbox`,
    'drop table outbox',
    'alter table pushes rename to outbox',
    'create index failing_pushes on outbox (conversation_id, at) where error is not null',
    'create index due_pushes on outbox (assistant, channel, due_at) where due_at is not null',
    'create table paused_tools (assistant text not null, tool text not null, primary key (assistant, tool))',
    `insert into paused_tools select 'errand', tool from pauses`,
    'drop table pauses',
    `create table private_values (
      conversation_id text not null, position integer not null, counts text not null, lasting integer not null,
      given_at ${TIME} not null, ttl ${TIME} not null, key_id text, bytes bytea, primary key (conversation_id, position))`,
    'create index kept_values on private_values (given_at) where bytes is not null',
    `alter table conversations add column attention_at ${TIME}`,
    'update conversations set attention_at = updated_at where attention = 1',
    'alter table conversations drop column attention',
    'create index conversations_in_queue on conversations (attention_at, id) where attention_at is not null',
    'alter table conversations add column summary text',
    'alter table conversations add column taken_by text',
    `create index conversations_by_phase on conversations (phase, updated_at, id)`,
    `create table tallies (
      at bigint not null, merged integer not null, assistant text not null, name text not null, tool text not null,
      parameter text not null, count integer not null, amount double precision not null)`,
    'create index tallies_by_time on tallies (at)',
    'create index unmerged_tallies on tallies (at) where merged = 0',
    'alter table conversations drop column last_seq',
    ...['turns', 'events'].map((table) => `alter table ${table} add column packed bytea`),
    `create table step_leases (worker text primary key, leased_at ${TIME} not null, steps text not null)`,
    // Steps have another form now. A turn that was under way begins again, and finds its writes in the journal.
    'delete from steps',
  ],
];

/** Brings the store up to this release, and gives its id. */
export async function migrate(engine: Engine): Promise<string> {
  // A store that is up to date needs no lock. If this fails for any reason but a missing table, so will the rest.
  const found = await identify(engine.read).catch(() => undefined);
  if (found?.version === MIGRATIONS.length) return found.id;

  return engine.write(async ({ execute }) => {
    if (engine.name === 'postgres') await execute(`select pg_advisory_xact_lock(hashtext('errand migrations'))`, []);
    await execute('create table if not exists store (id text not null, version integer, seq_floor bigint)', []);
    await execute('insert into store select $1, 0, 0 where not exists (select 1 from store)', [randomUUID()]);
    const { id, version } = await identify(execute);
    if (version > MIGRATIONS.length) {
      throw new UsageError(
        `It was written by a newer release of Errand (store version ${version}; this one knows ${MIGRATIONS.length}). ` +
          'Upgrade Errand, or restore a backup from before the upgrade.',
      );
    }
    for (const sql of MIGRATIONS.slice(version).flatMap((migration) => migration(engine.name))) await execute(sql, []);
    await execute('update store set version = $1', [MIGRATIONS.length]);
    return id;
  }, true);
}

async function identify(execute: Execute) {
  const [row] = await execute('select id, version from store', []);
  return row as { id: string; version: number };
}
