import { createInterface } from 'node:readline/promises';
import { noSuchConversation } from '../../client/errors.js';
import { forgetConversation, forgetUser } from '../../client/operator/forget.js';
import { UsageError } from '../../support/errors.js';
import type { Context } from '../context.js';

export async function forget(context: Context, id: string | undefined, { user, yes }: { user?: string; yes?: true }) {
  const backends = async () => ({ store: await context.existingStore(), temporal: await context.temporal() });

  if (id !== undefined && user === undefined) {
    if (!yes) await confirm(`conversation "${id}"`);
    if (!(await forgetConversation(await backends(), id))) throw noSuchConversation(id);
    console.log('Forgot the conversation.');
  } else if (user !== undefined && id === undefined) {
    if (!yes) await confirm(`the conversations and memory of user "${user}"`);
    const count = await forgetUser(await backends(), user);
    console.log(`Forgot ${count} ${count === 1 ? 'conversation' : 'conversations'} and the user's memory.`);
  } else {
    throw new UsageError('Name either a conversation or a user: errand forget ID, or errand forget --user USER.');
  }
}

async function confirm(what: string): Promise<void> {
  if (!process.stdin.isTTY) throw new UsageError(`This erases ${what} for good. Add --yes to go ahead.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`Erase ${what} for good? [y/N] `).catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UsageError('Nothing was erased.');
}
