// What one client has seen of how fast the workers begin turns. Times are in milliseconds, and are passed in.

/** Turns a second, until there is a measurement: about what one worker does. */
const ASSUMED_RATE = 40;
/** The assumption fills up a measurement that is shorter than this. */
const ENOUGH_MS = 3000;
/** A measurement loses two thirds of its weight in this time. */
const FADE_MS = 10_000;
/** How long the shortest delay is remembered. */
const QUICKEST_TTL_MS = 300_000;
/** A longer shortest delay was measured behind a queue, and says nothing of the network. */
const MAX_QUICKEST_MS = 200;

export interface Pace {
  at: number;
  /** For how long messages were held, and how many turns began in that time. With none held, workers may have idled. */
  heldMs: number;
  begun: number;
  /** The shortest time from a signal to the beginning of its turn. */
  quickest?: { ms: number; at: number };
}

export const newPace = (now: number): Pace => ({ at: now, heldMs: 0, begun: 0 });

/** `holding` is whether messages have been held since `pace.at`. */
export function elapse(pace: Pace, now: number, holding: boolean): Pace {
  const kept = Math.exp((pace.at - now) / FADE_MS);
  const heldMs = pace.heldMs * kept + (holding ? FADE_MS * (1 - kept) : 0);
  return { ...pace, at: now, heldMs, begun: pace.begun * kept };
}

export function withBeginning(pace: Pace, delayMs: number, holding: boolean): Pace {
  const { at, quickest } = pace;
  const stands = quickest && quickest.ms <= delayMs && at - quickest.at < QUICKEST_TTL_MS;
  return { ...pace, begun: pace.begun + Number(holding), quickest: stands ? quickest : { ms: delayMs, at } };
}

/** Turns a second. */
export function rateOf({ heldMs, begun }: Pace): number {
  const assumedMs = Math.max(0, ENOUGH_MS - heldMs);
  return (begun * 1000 + ASSUMED_RATE * assumedMs) / (heldMs + assumedMs);
}

/** How many signals must be on their way to keep the workers busy, and to build a queue of `queueMs` before them. */
export function windowOf(pace: Pace, queueMs: number): number {
  // Twice the delay, so that the window grows for as long as the workers keep up.
  const ms = 2 * Math.min(pace.quickest?.ms ?? 0, MAX_QUICKEST_MS) + queueMs;
  return Math.ceil((rateOf(pace) * ms) / 1000);
}
