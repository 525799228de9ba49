/** `npm start` passes on a Ctrl-C that the terminal has already sent us. */
const ECHO_MS = 1000;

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
  });
}
