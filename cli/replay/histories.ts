import { replayHistories } from '../../replay/histories.js';
import { counted } from '../../replay/report/text.js';
import { labelled, printJson } from '../../support/print.js';
import type { Context } from '../context.js';
import { reach } from './batch.js';

/** Whether the present code can carry on every open conversation. */
export async function checkHistories(context: Context, { json = false }): Promise<boolean> {
  const temporal = await context.temporal();
  const checked = await replayHistories(await reach(context, temporal), temporal);
  const failures = checked.flatMap(({ id, error }) => (error === undefined ? [] : { id, error }));
  const migrating = checked.filter(({ migrates }) => migrates).length;

  if (json) printJson({ conversations: checked.length, failures, ...(migrating > 0 && { migrating }) });
  else {
    for (const { id, error } of failures) console.log(labelled(id, error));
    const open = `${counted(checked.length, 'open conversation')} on task queue "${temporal.taskQueue}"`;
    console.log(`Replayed the histories of ${open}: ${failures.length || 'none'} failed.`);
    if (migrating > 0) {
      console.log(`An earlier release began ${migrating} of them. Stop its workers first: the new ones restart these.`);
    }
  }
  return failures.length === 0;
}
