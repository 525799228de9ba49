/** A fault in what a person supplied or set up. Its message names the thing and the way out, and needs no stack. */
export class UsageError extends Error {
  override name = 'UsageError';
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
