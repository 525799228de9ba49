import { setTimeout as sleep } from 'node:timers/promises';

/** A transient failure of a step, which is then retried. Operators see its message: keep users' text and credentials out. */
export class TryAgain extends Error {
  override name = 'TryAgain';

  constructor(
    message: string,
    /** How long to wait before the next attempt, if the other side has said. */
    readonly delayMs?: number,
  ) {
    super(message);
  }
}

/**
 * Repeats `attempt` for as long as `goesOn` says so of its failure, with pauses that double from 1 ms. For where Temporal
 * cannot retry, or where its retry of a whole step would lose an answer.
 */
export async function retry<Result>(
  attempt: () => Promise<Result>,
  { goesOn, maxPauseMs }: { goesOn(error: unknown): boolean; maxPauseMs: number },
): Promise<Result> {
  for (let pause = 1; ; pause = Math.min(pause * 2, maxPauseMs)) {
    try {
      return await attempt();
    } catch (error) {
      if (!goesOn(error)) throw error;
      await sleep(pause);
    }
  }
}
