import { randomInt } from 'node:crypto';
import { recordConversation } from '../../replay/record.js';
import { printAll } from '../../replay/report/text.js';
import { UsageError } from '../../support/errors.js';
import { jsonOf } from '../../support/print.js';
import type { Context } from '../context.js';
import { startOf } from '../operate/lists.js';

export async function exportConversations(
  context: Context,
  named: string[],
  options: { assistant?: string; since?: string; sample?: number },
): Promise<void> {
  const { assistant } = options;
  const since = await startOf(options.since);
  const store = await context.existingStore();
  const wanted = new Set(named);
  for (const id of wanted) {
    const { conversation } = await store.conversations.look(id);
    if (!conversation?.turn) throw new UsageError(`There is no conversation "${id}" with a finished turn.`);
  }

  async function* matching() {
    if (wanted.size > 0 && since === undefined && assistant === undefined) return yield* wanted;
    for await (const id of store.conversations.ids({ assistant, since })) {
      if (wanted.size > 0 && !wanted.has(id)) continue;
      if ((await store.conversations.look(id)).conversation?.turn) yield id;
    }
  }

  let printed = 0;
  async function* lines() {
    for await (const id of options.sample ? await sampleOf(matching(), options.sample) : matching()) {
      const script = await recordConversation(store, id);
      // It may have been forgotten meanwhile.
      if (script.turns.length === 0) continue;
      printed++;
      yield `${jsonOf(script)}\n`;
    }
  }

  await printAll(lines());
  if (printed === 0) console.error('No conversation matches. Check --since, --assistant, --data and ERRAND_STORE.');
}

/** Reservoir sampling: every id has the same chance, and only the sample is held. */
async function sampleOf(ids: AsyncIterable<string>, size: number): Promise<string[]> {
  const sample: string[] = [];
  let seen = 0;
  for await (const id of ids) {
    const place = seen < size ? seen : randomInt(seen + 1);
    if (place < size) sample[place] = id;
    seen++;
  }
  return sample;
}
