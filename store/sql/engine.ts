// All that differs between SQLite and Postgres.
import { setTimeout as sleep } from 'node:timers/promises';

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
export async function patiently<Result>(
  attempt: () => Promise<Result>,
  passes: (error: unknown) => boolean,
  since = Date.now(),
): Promise<Result> {
  for (let pause = 1; ; pause = Math.min(pause * 2, 100)) {
    try {
      return await attempt();
    } catch (error) {
      if (!passes(error) || Date.now() - since > PATIENCE_MS) throw error;
      await sleep(pause);
    }
  }
}

export const codeOf = (error: unknown) => String((error as { code?: unknown } | undefined)?.code ?? '');
