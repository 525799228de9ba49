// What a `$read` gives in a replay.
import type { FactRead } from '../protocol/call.js';
import { WITHHELD } from '../protocol/replay.js';
import type { Catalog } from '../protocol/tool.js';
import type { Session } from './session.js';

/**
 * This turn's own facts, in order. A rule that is new has none, so it gets the same read from elsewhere in the
 * conversation, but only if no write lies between the two: after a refund, the order would read "refunded".
 */
export function findFact({ take, playback }: Session, catalog: Catalog, isIt: (read: FactRead) => boolean) {
  const own = take.turn.recorded?.facts?.filter(isIt) ?? [];
  const next = own.find((fact) => !take.served.has(fact)) ?? own.at(-1);
  if (next) {
    take.served.add(next);
    return next;
  }

  // Each stretch holds the matching reads between two writes.
  let stretch: { index: number; read: FactRead }[] = [];
  let current = stretch;
  for (const [index, { recorded }] of playback.line.script.turns.entries()) {
    if (index === take.index) current = stretch;
    const fact = recorded?.facts?.find(isIt);
    if (fact?.body !== undefined) stretch.push({ index, read: fact });
    for (const result of recorded?.tools ?? []) {
      if (result.status === 'ok' && result.body !== WITHHELD && isIt(result)) stretch.push({ index, read: result });
      const mayHaveActed = result.status === 'ok' || result.status === 'unknown';
      if (!mayHaveActed || catalog.find(result.tool)?.effect === 'read') continue;
      stretch = [];
      if (index === take.index && take.served.has(result)) current = stretch;
    }
  }
  const found = current.findLast(({ index }) => index <= take.index) ?? current[0];
  if (found) take.notes.add('nearbyFact');
  return found?.read;
}
