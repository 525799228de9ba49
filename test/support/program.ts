// The built program, as child processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { eventually } from './http.js';
import { ROOT } from './prepare.js';

export type Env = Record<string, string | undefined>;

export interface LaunchOptions {
  cwd: string;
  env?: Env;
  /** Piped to standard input. */
  input?: string;
  /** Another script to run in place of `errand`. */
  script?: string;
}

/** The developer's own keys and servers stay out of tests. */
export const neutralEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(ERRAND|TEMPORAL|OPENAI|OTEL)_/.test(name)));

/** Starts `errand` with these arguments. It must be built: `testTemporal` sees to that. */
export function launch(args: string[], { cwd, env, input, script = join(ROOT, 'dist/cli/main.js') }: LaunchOptions) {
  const child = spawn(process.execPath, [script, ...args], { cwd, env: { ...neutralEnv(), ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));

  return {
    pid: child.pid,
    /** The signal that ended it, if one did. */
    signal: () => child.signalCode,
    output,
    ended,
    /** The first match in its standard output. Rejects, with all that it printed, if it ends without one. */
    async printed(pattern: RegExp) {
      let over = false;
      void ended.then(() => (over = true));
      await eventually(() => over || pattern.test(output.stdout));
      const match = pattern.exec(output.stdout);
      if (!match) throw new Error(`errand ${args.join(' ')} ended early:\n${output.stdout}${output.stderr}`);
      return match;
    },
    /** Sends a signal, and waits for the end. */
    kill(signal: NodeJS.Signals = 'SIGKILL') {
      child.kill(signal);
      return ended;
    },
  };
}

export type Launched = ReturnType<typeof launch>;
