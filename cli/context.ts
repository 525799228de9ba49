// What commands work with. Everything heavy is imported on first use, so that `errand --help` stays quick.

import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Client } from '../client/client.js';
import type { TemporalSettings } from '../client/temporal.js';
import type { Config } from '../protocol/config/index.js';
import type { Store } from '../store/store.js';
import { messageOf } from '../support/errors.js';
import { lazy } from '../support/lazy.js';
import { readNote } from './temporal/note.js';

/** Each of these gives the same thing when called again. */
export interface Context {
  configPath?: string;
  dataDir: string;
  config(): Promise<Config>;
  store(): Promise<Store>;
  /** From the environment; without an address there, the server of an `errand dev` on the same data folder. */
  temporal(): Promise<TemporalSettings>;
  client(): Promise<Client>;
  /** Has something stopped when the command ends: the last one given, first. */
  defer(stop: () => unknown): void;
}

/** Runs the body of a command, then closes whatever it opened. */
export async function withContext<Result>(command: Command, run: (context: Context) => Promise<Result>) {
  const { config: configPath, data } = command.optsWithGlobals<{ config?: string; data: string }>();
  const dataDir = resolve(data);
  const stops: (() => unknown)[] = [];
  const context: Context = {
    configPath,
    dataDir,
    defer: (stop) => void stops.push(stop),
    config: lazy(async () => {
      const { loadConfig } = await import('../support/load-config.js');
      return loadConfig(configPath);
    }),
    store: lazy(async () => {
      const { openStore } = await import('../store/open.js');
      const store = await openStore({ dataDir, url: process.env.ERRAND_STORE || undefined });
      context.defer(() => store.close());
      return store;
    }),
    temporal: lazy(async () => {
      const { temporalSettings } = await import('../client/temporal.js');
      const address = process.env.TEMPORAL_ADDRESS || (await readNote(dataDir))?.address;
      return temporalSettings({ ...process.env, TEMPORAL_ADDRESS: address });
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
