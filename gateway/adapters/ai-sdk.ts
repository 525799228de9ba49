// The AI SDK's chat protocol, for `useChat`. The chat's id is the conversation's.

import { Hono } from 'hono';
import type { Signal, Turn } from '../../client/client.js';
import { RefusedError } from '../../client/errors.js';
import type { StoredEvent } from '../../protocol/events.js';
import { allow, requireConversation } from '../auth/access.js';
import { signalFrom } from '../auth/acting.js';
import type { Caller } from '../auth/caller.js';
import { eventsFor } from '../auth/shown.js';
import { readBody } from '../body.js';
import type { Backing, GatewayEnv } from '../context.js';
import { detailFor, Problem, problemOf, problemResponse } from '../problem.js';
import { DONE_FRAME, dataFrame, streamResponse } from '../sse.js';
import { chunksOf } from './ai-sdk-chunks.js';
import { chatSchema, signalsOf } from './ai-sdk-request.js';

const headers = { 'x-vercel-ai-ui-message-stream': 'v1' };

export function aiSdkRoutes(backing: Backing) {
  const { client, pace } = backing;
  const app = new Hono<GatewayEnv>().onError(problemResponse);

  /** An answer that has gone stale does not hold up the others. */
  async function startAll(caller: Caller, conversationId: string, signals: Signal[]): Promise<Turn[]> {
    const turns: Turn[] = [];
    for (const signal of signals) {
      try {
        turns.push(await client.start(conversationId, await signalFrom(client, caller, conversationId, signal)));
      } catch (error) {
        if (!(error instanceof RefusedError && error.code === 'nothing_waits')) throw error;
      }
    }
    if (turns.length === 0) throw new Problem('nothing_waits', 'No call is waiting for these answers.');
    return turns;
  }

  app.post('/', allow('backend', 'user'), async (c) => {
    const { caller, signal } = c.var;
    const request = await readBody(c, chatSchema);
    await requireConversation(client, caller, request.id);
    // In a user's own browser the earlier messages are the user's to make up, so they seed nothing.
    const signals = signalsOf(request, { withHistory: caller.kind !== 'user', idOf: backing.tokens.idOf });
    if (signals.length === 0) {
      throw new Problem('malformed', "messages: the last must be the user's, or hold an approval or a tool's output.");
    }
    pace(caller, request.id, request);
    const turns = await startAll(caller, request.id, signals);
    async function* events() {
      for (const turn of turns) yield* turn.events({ signal });
    }
    return streamResponse(c, backing, { headers, frames: framesOf(caller, chunksOf(events(), signals, caller)) });
  });

  app.get('/:id/stream', allow('backend', 'user'), async (c) => {
    const { caller, signal } = c.var;
    const id = c.req.param('id');
    await requireConversation(client, caller, id);
    // Read before the state, so that a reply cannot slip in between.
    const { after: now } = await client.events(id);
    if ((await client.state(id))?.phase !== 'working') return c.body(null, 204);
    const events = runningTurn(await client.events(id, { after: 0, signal }), now);
    const chunks = chunksOf(eventsFor(client, caller, events), [], caller);
    return streamResponse(c, backing, { headers, frames: framesOf(caller, chunks) });
  });

  return app;
}

/** Of all a conversation's events, those of the turn that was running at the `seq` `now`, from its beginning. */
async function* runningTurn(events: AsyncIterable<StoredEvent>, now: number) {
  let held: StoredEvent[] = [];
  for await (const event of events) {
    const endsEarlierTurn = event.type === 'reply' && event.seq <= now;
    if (endsEarlierTurn) held = [];
    else held.push(event);
    if (event.seq < now || endsEarlierTurn) continue;
    yield* held.splice(0);
    if (event.type === 'reply') return;
  }
}

async function* framesOf(caller: Caller, chunks: AsyncIterable<object>) {
  yield dataFrame({ type: 'start' });
  try {
    for await (const chunk of chunks) yield dataFrame(chunk);
  } catch (error) {
    yield dataFrame({ type: 'error', errorText: detailFor(caller, problemOf(error)) });
  }
  yield DONE_FRAME;
}
