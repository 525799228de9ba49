import { UsageError } from '../support/errors.js';

/** A fault of the user's gets its message. Anything else is ours, and gets its stack. */
export const describeError = (error: unknown) =>
  error instanceof UsageError ? error.message : error instanceof Error ? error.stack : error;

export function report(error: unknown): void {
  console.error(describeError(error));
  process.exitCode ||= 1;
}

/** Ends the process even if a team's own module keeps a timer or a socket, but not before a slow pipe has it all. */
export async function exit(): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});
