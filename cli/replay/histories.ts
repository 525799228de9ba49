import { replayHistories } from '../../replay/histories.js';
import { counted } from '../../replay/report/text.js';
import { labelled, printJson } from '../../support/print.js';
import type { Context } from '../context.js';
import { reach } from './batch.js';

/** Whether the present code can carry on every open conversation. */
export async function checkHistories(context: Context, { json = false }): Promise<boolean> {
  const temporal = await context.temporal();
  const failures: { id: string; error: string }[] = [];
  let total = 0;
  for await (const { id, error } of replayHistories(await reach(context, temporal), temporal)) {
    total++;
    if (error !== undefined) failures.push({ id, error });
  }

  if (json) printJson({ conversations: total, failures });
  else {
    for (const { id, error } of failures) console.log(labelled(id, error));
    const open = `${counted(total, 'open conversation')} on task queue "${temporal.taskQueue}"`;
    console.log(`Replayed the histories of ${open}: ${failures.length || 'none'} failed.`);
  }
  return failures.length === 0;
}
