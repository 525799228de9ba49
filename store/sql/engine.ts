// All that differs between SQLite and Postgres.
import { retry } from '../../support/try-again.js';

export type Execute = (sql: string, parameters: unknown[]) => Promise<Record<string, unknown>[]>;

export interface EngineTransaction {
  execute: Execute;
  /** Has other processes hear `word`, made of letters, digits and dots, once this has committed. */
  announce(word: string): void;
}

export interface Engine {
  name: 'sqlite' | 'postgres';
  read: Execute;
  /** `work` may be run again, and awaits nothing but its own statements. A `durable` commit survives power loss. */
  write<Result>(work: (transaction: EngineTransaction) => Promise<Result>, durable: boolean): Promise<Result>;
  /** Calls `hear` with each word announced, and with none when some may have been missed. */
  listen(hear: (word?: string) => void): void;
  /** Removes what deleted rows have left in the files. */
  scrub(): Promise<void>;
  /** Drops the earlier versions of rows that SQLite's write-ahead log holds. Much quicker than `scrub`. */
  emptyLog?(): Promise<void>;
  close(): Promise<void>;
}

const PATIENCE_MS = 10_000;

/** Sits out a locked file or a restarting server, for some seconds from `since`. */
export const patiently = <Result>(
  attempt: () => Promise<Result>,
  passes: (error: unknown) => boolean,
  since = Date.now(),
) => retry(attempt, { goesOn: (error) => passes(error) && Date.now() - since <= PATIENCE_MS, maxPauseMs: 100 });

export const codeOf = (error: unknown) => String((error as { code?: unknown } | undefined)?.code ?? '');
