import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Signal, Turn } from '../client/client.js';
import { OverloadedError } from '../client/errors.js';
import type { Button, Reply } from '../protocol/reply.js';
import type { Message } from '../protocol/signals.js';
import { messageOf } from '../support/errors.js';
import { printable } from '../support/printable.js';
import type { Context } from './context.js';

interface ChatOptions {
  assistant?: string;
  user?: string;
  context?: Message['context'];
}

const YOU = 'you> ';
const ERRAND = 'errand> ';
const PATIENCE_MS = 15_000;

const print = (text: string) => process.stdout.write(text);

export async function chat(context: Context, id: string = randomUUID(), options: ChatOptions): Promise<void> {
  const sender = { assistant: options.assistant, userId: options.user, context: options.context };
  const client = await context.client();
  const typed = process.stdin.isTTY;
  const sent = new Set<string>();
  let buttons: Button[] = [];

  const leaving = new AbortController();
  context.defer(() => leaving.abort());
  const events = await client.events(id, { signal: leaving.signal });
  console.error(`Conversation ${printable(id)}.${typed ? ' /cancel drops what is open, and Ctrl-D leaves.' : ''}`);

  const lines = createInterface({ input: process.stdin, output: typed ? process.stdout : undefined, prompt: YOU });
  lines.on('SIGINT', () => process.exit(130));
  // Input can end while lines are still queued, and a prompt after that throws.
  let prompt = () => lines.prompt(true);
  lines.on('close', () => {
    prompt = () => {};
  });

  // An approver's decision, or a notice, brings a reply that nothing typed here asked for.
  const showUnasked = async () => {
    for await (const event of events) {
      if (event.type !== 'reply' || sent.has(event.data.messageId)) continue;
      print(`${typed ? '\n' : ''}${ERRAND}${printable(event.data.text)}`);
      buttons = finish(event.data);
      prompt();
    }
  };
  showUnasked().catch((error) => leaving.signal.aborted || console.error(messageOf(error)));

  prompt();
  for await (const line of lines) {
    const text = line.trim();
    if (!typed && text) print(`${YOU}${printable(text)}\n`);
    try {
      if (text) {
        const messageId = randomUUID();
        sent.add(messageId);
        buttons = await showTurn(
          await startWhenFree(client, id, signalOf(text, buttons, { ...sender, id: messageId })),
        );
      }
    } catch (error) {
      // Someone who types can try again. The later lines of a script would answer a question that was never asked.
      if (!typed) throw error;
      console.error(messageOf(error));
    }
    prompt();
  }
}

function signalOf(typed: string, buttons: Button[], fields: Omit<Message, 'text'>): Signal {
  if (typed === '/cancel') return { name: 'cancel', payload: { id: fields.id } };
  const chosen = buttons.find((_, index) => typed === `/${index + 1}`);
  return { name: 'message', payload: { ...fields, text: chosen?.payload ?? typed } };
}

async function startWhenFree(client: Client, id: string, signal: Signal): Promise<Turn> {
  for (;;) {
    try {
      return await client.start(id, signal);
    } catch (error) {
      if (!(error instanceof OverloadedError)) throw error;
      console.error(`The assistant is busy. Trying again in ${error.retryAfter} s.`);
      await sleep(error.retryAfter * 1000);
    }
  }
}

/** Prints a reply as it comes, and returns its choices. */
async function showTurn(turn: Turn): Promise<Button[]> {
  const hint = setTimeout(() => console.error('No reply yet. Is errand dev, or errand worker, running?'), PATIENCE_MS);
  // A pipe gets only the finished reply, since it cannot tell a withdrawn draft from the real one.
  const streams = process.stdout.isTTY;
  let shown = '';
  const show = (text: string) => {
    print(shown && text.startsWith(shown) ? printable(text.slice(shown.length)) : ERRAND + printable(text));
    shown = text;
  };
  try {
    for await (const event of turn.events()) {
      clearTimeout(hint);
      if (event.type === 'delta' && streams) show(shown + event.data.text);
      if (shown && (event.type === 'reset' || (event.type === 'reply' && !event.data.text.startsWith(shown)))) {
        print(' …\n');
        shown = '';
      }
      if (event.type === 'reply') {
        show(event.data.text);
        return finish(event.data);
      }
    }
    return [];
  } finally {
    clearTimeout(hint);
  }
}

/** Ends a reply's text with what it leaves open, and returns its choices. */
function finish({ buttons = [], pending }: Reply): Button[] {
  const others = pending.filter(({ waitingFor }) => waitingFor !== 'user');
  const notes = [
    ...buttons.map(({ title }, index) => `/${index + 1} ${title}`),
    ...others.map(({ tool, callId, waitingFor }) => `(${tool} waits for the ${waitingFor}: call ${callId})`),
  ];
  print(`\n${notes.map((note) => `  ${printable(note)}\n`).join('')}`);
  return buttons;
}
