// Reads every event of a conversation, from the first on. `EventSource` could not send the token.
//
// Over HTTP/1.1 a browser has six connections to the gateway for all its tabs. So only the tab that was used last keeps
// its stream open. The others look in every few seconds while they are visible, and hang up.
import { createParser } from 'eventsource-parser';
import type { ConversationEvent } from '../../../protocol/events.js';
import type { Api } from './api.js';

const RECONNECT_MS = { first: 250, longest: 5000 };
const POLL_MS = { open: 400, pause: 2500 };

interface Listener {
  onEvent(event: ConversationEvent): void;
  onConnection(up: boolean): void;
}

/** Gives a function that makes this the tab with the open stream. */
export function followEvents(api: Api, { onEvent, onConnection }: Listener, signal: AbortSignal): () => void {
  const tabs = new BroadcastChannel('errand-stream');
  /** When this tab took the stream. 0 once a later one has. */
  let heldSince = 0;
  let lastId = '0';
  let connection = new AbortController();
  let wake = () => {};

  function takeStream() {
    if (signal.aborted) return;
    heldSince = Date.now();
    tabs.postMessage(heldSince);
    wake();
  }

  async function read(): Promise<void> {
    const parser = createParser({
      onEvent({ id, event, data }) {
        lastId = id ?? lastId;
        onEvent({ type: event, data: JSON.parse(data) } as ConversationEvent);
      },
    });
    const write = (chunk: string) => {
      // The stream opens with its place, which goes back after a `forget`. The parser skips a frame with no data.
      lastId = /^id: (\d+)\n\n/.exec(chunk)?.[1] ?? lastId;
      parser.feed(chunk);
    };
    const own = connection;
    const { body } = await api.events(lastId, own.signal);
    onConnection(true);
    setTimeout(() => heldSince || own.abort(), POLL_MS.open);
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  }

  async function run() {
    for (let backoff = RECONNECT_MS.first; !signal.aborted; ) {
      connection = new AbortController();
      const began = Date.now();
      if (heldSince || !document.hidden) await read().catch(() => connection.signal.aborted || onConnection(false));
      const lasted = Date.now() - began > RECONNECT_MS.longest;
      backoff = lasted ? RECONNECT_MS.first : Math.min(backoff * 2, RECONNECT_MS.longest);
      await new Promise<void>((resume) => {
        wake = resume;
        setTimeout(resume, heldSince ? backoff : POLL_MS.pause);
      });
    }
  }

  tabs.addEventListener('message', ({ data: since }) => {
    if (!heldSince || since < heldSince) return;
    heldSince = 0;
    connection.abort();
  });
  signal.addEventListener('abort', () => {
    tabs.close();
    connection.abort();
  });
  addEventListener('focus', takeStream, { signal });
  addEventListener('online', () => wake(), { signal });
  takeStream();
  void run();
  return takeStream;
}
