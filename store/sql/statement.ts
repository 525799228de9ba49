// Queries are typed and written with Kysely, in SQL that SQLite and Postgres read alike.
import {
  type Compilable,
  type CompiledQuery,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  sql,
} from 'kysely';
import type { Tables } from './tables.js';

/** Builds queries and runs none. */
export const query = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new PostgresAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (kysely) => new PostgresIntrospector(kysely),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
});

/** The store's clock, which all its processes share. */
export const NOW = sql<number>`(unixepoch('subsec') * 1000)`;

class Slot {
  constructor(readonly name: string) {}
}

/**
 * A query that is built once, since building one costs more than SQLite takes to run it. `build` gets stand-ins for
 * the values: it may place them in the query, but not look at them.
 */
export function statement<Values extends object, Row>(build: (values: Values) => Compilable<Row>) {
  let compiled: CompiledQuery<Row> | undefined;
  return (values: Values): CompiledQuery<Row> => {
    compiled ??= build(new Proxy({} as Values, { get: (_, name: string) => new Slot(name) })).compile();
    const fill = (value: unknown) => (value instanceof Slot ? values[value.name as keyof Values] : value);
    return { ...compiled, parameters: compiled.parameters.map(fill) };
  };
}

export const unlessNull = <Value>(value: Value | null) => value ?? undefined;
