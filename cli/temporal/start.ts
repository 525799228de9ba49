import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { UsageError } from '../../support/errors.js';
import { freePort, LOOPBACK } from '../ports.js';
import { findTemporal } from './find.js';
import { SEARCH_ATTRIBUTES } from './search-attributes.js';

export interface TemporalOptions {
  /** The database file. Without one, everything is lost when the server stops. */
  database?: string;
  /** The database need not survive a crash, so nothing waits for the disk. */
  scratch?: boolean;
  /** Serves the web UI, and takes Temporal's usual ports where they are free. */
  ui?: boolean;
  namespace?: string;
  /** Dynamic configuration, by key. */
  settings?: Record<string, number | boolean>;
}

export interface TemporalServer {
  address: string;
  ui?: string;
  /** Rejects if the server ends before it is told to. */
  done: Promise<void>;
  stop(): Promise<void>;
}

const START_ATTEMPTS = 3;
/** A line that says why the server failed. A Go stack or the usage text follows it. */
const CAUSE = /^(error|panic|fatal error):|level=(error|fatal)/i;

const SETTINGS = {
  // Otherwise the development server pauses 50 ms before each regular activity,
  'history.transferProcessorMaxPollRPS': 10_000,
  // and takes a minute or more to delete the history of a forgotten conversation.
  'history.transferProcessorEnsureCloseBeforeDelete': false,
  // A write goes straight to the worker that scheduled it, not through the task queue.
  'system.enableActivityEagerExecution': true,
};

/** As safe as SQLite's default journal, which costs the server twice the CPU. */
const DURABLE = ['journal_mode=wal', 'synchronous=full'];
const SCRATCH = ['journal_mode=memory', 'synchronous=off'];

/**
 * The server has a process group of its own, so that Ctrl-C leaves it up while the worker finishes. This go-between
 * ends it when our end of the pipe closes, which also happens if we are killed outright. Its database is crash-safe.
 */
const KEEPER = `
  const [program, ...args] = process.argv.slice(1);
  const server = require('node:child_process').spawn(program, args, { stdio: ['ignore', 1, 2], windowsHide: true });
  server.on('error', (error) => { console.error(error.message); process.exit(1); });
  server.on('exit', () => process.exit());
  process.stdin.on('close', () => server.kill('SIGKILL')).resume();
  process.on('SIGTERM', () => {});
`;

/** Starts a Temporal development server on loopback, and resolves once it takes requests. */
export async function startTemporal(options: TemporalOptions = {}): Promise<TemporalServer> {
  const program = await findTemporal();
  for (let attempt = 1; ; attempt++) {
    try {
      return await launch(program, options);
    } catch (error) {
      // Another process can take a free port before the server does, and the server picks several of its own.
      if (attempt === START_ATTEMPTS) throw error;
    }
  }
}

async function launch(program: string, options: TemporalOptions): Promise<TemporalServer> {
  const port = await freePort(options.ui ? 7233 : 0);
  const uiPort = options.ui ? await freePort(8233) : undefined;
  const args = ['server', 'start-dev', ...flagsOf(options, port, uiPort)];
  const keeper = spawn(process.execPath, ['--input-type=commonjs', '-e', KEEPER, '--', program, ...args], {
    detached: true,
    windowsHide: true,
    env: { ...process.env, NODE_OPTIONS: '' },
  });

  let lastWords = '';
  let stopping = false;
  createInterface(keeper.stderr).on('line', (line) => {
    if (CAUSE.test(line) || (line.trim() && !CAUSE.test(lastWords))) lastWords = line;
  });
  const closed = once(keeper, 'close');
  const done = closed.then(() => {
    if (!stopping) throw new UsageError(`Temporal (${program}) stopped. ${lastWords}`.trim());
  });
  // It prints its addresses only once its namespaces and search attributes are in place.
  await Promise.race([once(keeper.stdout, 'data'), done]);
  keeper.stdout.resume();

  return {
    address: `${LOOPBACK}:${port}`,
    ui: uiPort ? `http://${LOOPBACK}:${uiPort}` : undefined,
    done,
    async stop() {
      stopping = true;
      keeper.stdin.destroy();
      await closed;
    },
  };
}

function flagsOf({ database, scratch, namespace, settings }: TemporalOptions, port: number, uiPort?: number): string[] {
  return [
    `--ip=${LOOPBACK}`,
    `--port=${port}`,
    uiPort ? `--ui-port=${uiPort}` : '--headless',
    '--log-level=error',
    ...SEARCH_ATTRIBUTES.map(([name, type]) => `--search-attribute=${name}=${type}`),
    ...(database ? [`--db-filename=${database}`] : []),
    ...(database ? (scratch ? SCRATCH : DURABLE).map((pragma) => `--sqlite-pragma=${pragma}`) : []),
    ...(namespace && namespace !== 'default' ? [`--namespace=${namespace}`] : []),
    ...Object.entries({ ...SETTINGS, ...settings }).map(([key, value]) => `--dynamic-config-value=${key}=${value}`),
  ];
}
