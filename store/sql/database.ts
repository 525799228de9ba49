// The database as the rest of the store uses it, whichever engine is underneath.
import type { CompiledQuery } from 'kysely';
import type { Engine, Execute } from './engine.js';
import { escapeText, unescapeText } from './escape.js';
import { createWakes } from './wakes.js';

export type Run = <Row>(query: CompiledQuery<Row>) => Promise<Row[]>;

export interface Transaction {
  run: Run;
  /** Wakes the topic's watchers, in every process, once this has committed. */
  wake(topic: string): void;
  /** Waits until no other transaction holds this name, and holds it to the end. */
  exclude(name: string): Promise<void>;
}

export interface Database {
  read: Run;
  /** `work` may be run again, and awaits nothing but its own statements. A `durable` commit survives power loss. */
  write<Result>(work: (tx: Transaction) => Promise<Result>, options?: { durable: boolean }): Promise<Result>;
  watch(topic: string, wake: () => void): () => void;
  scrub(): Promise<void>;
  emptyLog(): Promise<void>;
  close(): Promise<void>;
}

export function createDatabase(engine: Engine): Database {
  const wakes = createWakes(engine);
  return {
    read: runWith(engine.read),
    async write(work, { durable } = { durable: false }) {
      const topics = new Set<string>();
      const result = await engine.write(async ({ execute, announce }) => {
        const result = await work({
          run: runWith(execute),
          wake: (topic) => topics.add(topic),
          async exclude(name) {
            // SQLite has one writer at a time anyway.
            if (engine.name === 'postgres')
              await execute('select pg_advisory_xact_lock(hashtextextended($1, 0))', [name]);
          },
        });
        for (const topic of topics) announce(wakes.wordFor(topic));
        return result;
      }, durable);
      for (const topic of topics) wakes.wake(topic);
      return result;
    },
    watch: wakes.watch,
    scrub: engine.scrub,
    emptyLog: async () => engine.emptyLog?.(),
    close() {
      wakes.close();
      return engine.close();
    },
  };
}

const toParameter = (value: unknown) => (typeof value === 'string' ? escapeText(value) : (value ?? null));

function runWith(execute: Execute): Run {
  return async <Row>({ sql, parameters }: CompiledQuery<Row>) => {
    const rows = await execute(sql, parameters.map(toParameter));
    for (const row of rows) {
      for (const [column, value] of Object.entries(row)) {
        if (typeof value === 'string') row[column] = unescapeText(value);
      }
    }
    return rows as Row[];
  };
}

/** Reads rows a page at a time. `pageAfter` gets the last row so far. */
export async function* paged<Row>(db: Database, pageAfter: (last?: Row) => CompiledQuery<Row>): AsyncGenerator<Row> {
  for (let rows = await db.read(pageAfter()); rows.length > 0; rows = await db.read(pageAfter(rows.at(-1)))) {
    yield* rows;
  }
}
