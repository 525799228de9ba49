import { basename } from 'node:path';

/** `npm start` passes on a Ctrl-C that the terminal has already sent us. */
const ECHO_MS = 1000;
const SHELL_CHECK_MS = 250;

/** Resolves at Ctrl-C or SIGTERM. A later one ends the process without waiting for anything. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    const onSignal = () => {
      if (firstAt === undefined) console.error('Stopping once the work in hand is done. Ctrl-C again stops at once.');
      firstAt ??= Date.now();
      if (Date.now() - firstAt > ECHO_MS) process.exit(130);
      resolve();
    };
    process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
    whenNpmStops(resolve);
  });
}

/** npm and npx pass a SIGTERM only to their shell, which ends and would leave us running. Node has no event for that. */
function whenNpmStops(stop: () => void): void {
  const script = process.env.npm_lifecycle_script ?? '';
  const runsUsInForeground = script.includes(basename(process.argv[1] ?? 'errand')) && !/(?<![&>])&(?!&)/.test(script);
  if (!runsUsInForeground) return;
  const shell = process.ppid;
  setInterval(() => process.ppid !== shell && stop(), SHELL_CHECK_MS).unref();
}
