import { createInterface } from 'node:readline/promises';
import { noSuchConversation, ofOtherDeployment } from '../../client/errors.js';
import * as operator from '../../client/operator/forget.js';
import { runningWorkflows } from '../../client/operator/look.js';
import { TOP_LEVEL } from '../../protocol/assistant.js';
import { UsageError } from '../../support/errors.js';
import { oneLine, timeOf } from '../../support/print.js';
import type { Context } from '../context.js';
import { temporalToErase } from './dev-database.js';

interface ForgetOptions {
  user?: string;
  assistant?: string;
  yes?: true;
}

export async function forget(context: Context, id: string | undefined, options: ForgetOptions) {
  const { user, assistant, yes } = options;
  if ((id === undefined) === (user === undefined)) {
    throw new UsageError('Name either a conversation or a user: errand forget ID, or errand forget --user USER.');
  }
  if (assistant !== undefined && user === undefined) throw new UsageError('--assistant goes only with --user.');
  const whose = `user "${user}"${assistant === undefined ? '' : ` with assistant "${assistant}"`}`;
  const what = user === undefined ? `conversation "${id}"` : `the conversations and memory of ${whose}`;
  if (!yes && !process.stdin.isTTY) throw new UsageError(`This erases ${what} for good. Add --yes to go ahead.`);

  const store = await context.existingStore();
  const { temporal, scrub } = await temporalToErase(context);
  const backends = { store, temporal };
  const ids = user === undefined ? [String(id)] : await operator.conversationsOf(backends, user, assistant);
  const hasNotes = user !== undefined && (await store.scopedTo(assistant ?? TOP_LEVEL).memory.of(user, 1)).length > 0;
  for (const { callId, tool, at } of await operator.unsettledWrites(store, ids)) {
    const call = `${tool} of ${timeOf(at)}, call ${callId}`;
    console.error(
      oneLine(`This erases the record of a write whose outcome is unknown: ${call}. Look it up in the API.`),
    );
  }
  if (!yes) await confirm(what);

  const running = await runningWorkflows(store, ids);
  // One assistant's notes go with the conversations in which it made them.
  const forgotten = await operator.forget(backends, ids, assistant === undefined ? user : undefined);
  if (scrub) await operator.untilDeleted(backends, forgotten).then(scrub);

  const found = forgotten.filter((each) => each.found);
  if (found.length === 0 && !hasNotes) {
    if (id === undefined) throw new UsageError(`There is no conversation and no memory of ${whose}.`);
    throw forgotten[0]?.otherDeployment ? ofOtherDeployment(id) : noSuchConversation(id);
  }
  const count = `${found.length} ${found.length === 1 ? 'conversation' : 'conversations'}`;
  console.log(user === undefined ? 'Forgot the conversation.' : `Forgot ${count} and the user's memory.`);
  for (const workflowId of running) {
    console.log(
      oneLine(`Your workflow ${workflowId} still runs, and Temporal keeps its arguments. Nobody is told of its end.`),
    );
  }
  for (const { conversationId } of found.filter(({ otherDeployment }) => otherDeployment)) {
    console.error(oneLine(`Another deployment has a workflow for "${conversationId}". It was left alone.`));
  }
  if (found.length > 0 && found.every(({ deletedRuns }) => deletedRuns.length === 0)) {
    const advice = "If its retention has not removed it, forget again with the workers' TEMPORAL_ settings.";
    console.error(`Temporal at ${temporal.address} had no history to delete. ${advice}`);
  }
}

async function confirm(what: string): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`Erase ${what} for good? [y/N] `).catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UsageError('Nothing was erased.');
}
