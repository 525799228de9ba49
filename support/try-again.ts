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
