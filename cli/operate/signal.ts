// The commands that send a conversation a signal, and print what it then tells its user.
import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import type { Signal } from '../../client/client.js';
import { RefusedError } from '../../client/errors.js';
import { findCall, findWait } from '../../client/operator/look.js';
import { pausedFor } from '../../protocol/refusal.js';
import type { Decision } from '../../protocol/signals.js';
import { UsageError } from '../../support/errors.js';
import { labelled, oneLine, printJson } from '../../support/print.js';
import type { Context } from '../context.js';

const WAIT_SECONDS = 60;

interface Options {
  by?: string;
  reason?: string;
  note?: string;
  forUser?: boolean;
  json?: boolean;
}

export const decide =
  (decision: Decision['decision']) =>
  async (context: Context, callId: string, { by, reason, note, forUser, json }: Options): Promise<void> => {
    const { conversationId, tool, waitingFor, isPaused } = await findWait(await context.existingStore(), callId);
    if (decision === 'approve' && waitingFor === 'user' && !forUser) {
      throw new UsageError(
        `Call ${callId} waits for the user, who has not confirmed it. If they have told you to, add --for-user.`,
      );
    }
    // The user may have confirmed meanwhile, and their word must not become an approver's.
    if (forUser && waitingFor !== 'user') {
      throw new UsageError(`Call ${callId} waits for the ${waitingFor}, not for the user. Leave out --for-user.`);
    }
    if (decision === 'approve' && isPaused) throw new RefusedError(pausedFor(tool));
    const decider = by ?? (waitingFor === 'approver' ? userInfo().username : undefined);
    // Without an id, a second approval of a call that had to wait on would count as a repeat of the first.
    const payload = { id: randomUUID(), callId, decision, by: decider, reason, note };
    await send(context, conversationId, { name: 'decision', payload }, json);
  };

export async function settle(context: Context, callId: string, status: 'ok' | 'failed', options: Options) {
  const { conversationId } = await findCall(await context.existingStore(), callId);
  const payload = { callId, status, by: options.by ?? userInfo().username };
  await send(context, conversationId, { name: 'settle', payload }, options.json);
}

export const cancel = (context: Context, id: string, { json }: Options) =>
  send(context, id, { name: 'cancel', payload: {} }, json);

export const acknowledge = (context: Context, id: string, { by = userInfo().username, json }: Options) =>
  send(context, id, { name: 'acknowledge', payload: { by } }, json);

export const handover = (context: Context, id: string, to: 'human' | 'assistant', { by, json }: Options) =>
  send(context, id, { name: 'handover', payload: { to, by } }, json);

export async function notify(context: Context, id: string, text: string, options: Options) {
  if (!text.trim()) throw new UsageError('The text is empty, so the user would be told nothing.');
  await send(context, id, { name: 'notify', payload: { text, author: options.by } }, options.json);
}

async function send(context: Context, conversationId: string, signal: Signal, json?: boolean): Promise<void> {
  await context.existingStore();
  const turn = await (await context.client()).start(conversationId, signal);
  const patience = new AbortController();
  // Unlike that of `AbortSignal.timeout`, this timer keeps the process alive while it waits.
  const timer = setTimeout(() => {
    const message = `No reply in ${WAIT_SECONDS} s. Temporal holds the ${signal.name} until a worker is free for it.`;
    patience.abort(new UsageError(message));
  }, WAIT_SECONDS * 1000);
  const reply = await turn.reply({ signal: patience.signal }).finally(() => clearTimeout(timer));

  if (json) return printJson(reply);
  for (const { callId, tool, status } of reply.calls) console.log(oneLine(`${callId} ${tool}: ${status}`));
  if (reply.text) console.log(labelled('assistant', reply.text));
}
