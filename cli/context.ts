// What commands work with. Everything heavy is imported on first use, so that `errand --help` stays quick.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Client } from '../client/client.js';
import type { TemporalSettings } from '../client/temporal.js';
import type { Config } from '../protocol/config/index.js';
import type { Store } from '../store/store.js';
import { messageOf, UsageError } from '../support/errors.js';
import { lazy } from '../support/lazy.js';
import { namesTemporal } from '../support/temporal-env.js';
import { makeDataDir } from './data-dir.js';
import { readNote } from './temporal/note.js';

/** Each of these but `readConfig` gives the same thing when called again. */
export interface Context {
  configPath?: string;
  dataDir: string;
  config(): Promise<Config>;
  /** As its files are now. */
  readConfig(): Promise<Config>;
  store(): Promise<Store>;
  /** For an operator, to whom a new store in a mistyped folder would say that all is well. */
  existingStore(): Promise<Store>;
  /** From the environment; if that names no server, the server of an `errand dev` on the same data folder. */
  temporal(): Promise<TemporalSettings>;
  client(): Promise<Client>;
  /** Has something stopped when the command ends: the last one given, first. */
  defer(stop: () => unknown): void;
}

/** Runs the body of a command, then closes whatever it opened. */
export async function withContext<Result>(command: Command, run: (context: Context) => Promise<Result>) {
  const { config: configPath, data } = command.optsWithGlobals<{ config?: string; data: string }>();
  const dataDir = resolve(data);
  const url = process.env.ERRAND_STORE || undefined;
  const stops: (() => unknown)[] = [];
  const context: Context = {
    configPath,
    dataDir,
    defer: (stop) => void stops.push(stop),
    config: lazy(() => context.readConfig()),
    async readConfig() {
      const { findConfig, loadConfig } = await import('../support/load-config.js');
      return loadConfig(configPath ?? findConfig() ?? (await readNote(dataDir))?.config);
    },
    store: lazy(async () => {
      const { openStore } = await import('../store/open.js');
      if (!url) await makeDataDir(dataDir);
      const store = await openStore({ dataDir, url });
      context.defer(() => store.close());
      return store;
    }),
    async existingStore() {
      if (url || existsSync(join(dataDir, 'errand.db'))) return context.store();
      throw new UsageError(`There is no store in ${dataDir}. Give the workers' --data, or set their ERRAND_STORE.`);
    },
    temporal: lazy(async () => {
      const { temporalSettings } = await import('../client/temporal.js');
      if (namesTemporal()) return temporalSettings();
      return temporalSettings({ ...process.env, TEMPORAL_ADDRESS: (await readNote(dataDir))?.address });
    }),
    client: lazy(async () => {
      const { connect } = await import('../client/index.js');
      const client = await connect({ store: await context.store(), temporal: await context.temporal() });
      context.defer(() => client.close());
      return client;
    }),
  };

  try {
    return await run(context);
  } finally {
    for (const stop of stops.reverse()) {
      try {
        await stop();
      } catch (error) {
        console.error(`While stopping: ${messageOf(error)}`);
      }
    }
  }
}
