// The AI SDK's chat protocol, for `useChat`. The chat's id is the conversation's.
import { Hono } from 'hono';
import type { Signal, Turn } from '../../client/client.js';
import { RefusedError } from '../../client/errors.js';
import { checkConversationId } from '../../client/prepare.js';
import type { StoredEvent } from '../../protocol/events.js';
import type { Reply } from '../../protocol/reply.js';
import { readBody } from '../body.js';
import type { Backing, GatewayEnv } from '../context.js';
import { refuseApproverCall, requireKey } from '../keys.js';
import { Problem, problemOf, problemResponse } from '../problem.js';
import { DONE_FRAME, dataFrame, streamResponse } from '../sse.js';
import { stepOf } from './ai-sdk-chunks.js';
import { chatSchema, signalsOf } from './ai-sdk-request.js';

const headers = { 'x-vercel-ai-ui-message-stream': 'v1' };

export function aiSdkRoutes(backing: Backing) {
  const { client, keys, pace } = backing;
  const app = new Hono<GatewayEnv>().onError(problemResponse);

  /** An answer that has gone stale does not hold up the others. */
  async function startAll(conversationId: string, signals: Signal[]): Promise<Turn[]> {
    const turns: Turn[] = [];
    for (const signal of signals) {
      if (signal.name === 'decision') await refuseApproverCall(client, conversationId, signal.payload.callId);
      try {
        turns.push(await client.start(conversationId, signal));
      } catch (error) {
        if (!(error instanceof RefusedError && error.code === 'nothing_waits')) throw error;
      }
    }
    if (turns.length === 0) throw new Problem('nothing_waits', 'No call is waiting for these answers.');
    return turns;
  }

  app.post('/', async (c) => {
    requireKey(c, keys);
    const request = await readBody(c, chatSchema);
    const signals = signalsOf(request);
    if (signals.length === 0) {
      throw new Problem('malformed', "messages: the last must be the user's, or hold an approval or a tool's output.");
    }
    pace(request.id, request.userId);
    const turns = await startAll(request.id, signals);
    const replied = () => Promise.all(turns.map((turn) => turn.reply({ signal: c.var.signal })));
    return streamResponse(c, backing, { headers, frames: framesOf(replied, signals) });
  });

  app.get('/:id/stream', async (c) => {
    requireKey(c, keys);
    checkConversationId(c.req.param('id'));
    // Subscribed first, so that a reply cannot slip in between.
    const events = await client.events(c.req.param('id'), { signal: c.var.signal });
    if ((await client.state(c.req.param('id')))?.phase !== 'working') return c.body(null, 204);
    return streamResponse(c, backing, { headers, frames: framesOf(() => nextReply(events), []) });
  });

  return app;
}

async function nextReply(events: AsyncIterable<StoredEvent>): Promise<Reply[]> {
  for await (const event of events) if (event.type === 'reply') return [event.data];
  return [];
}

/** A part cannot be taken back, so nothing is sent before the replies are committed. */
async function* framesOf(replied: () => Promise<Reply[]>, signals: Signal[]) {
  const decided = signals.flatMap(({ name, payload }) => (name === 'decision' ? [payload.callId] : []));
  const ran = signals.flatMap(({ name, payload }) => (name === 'result' ? [payload.callId] : []));
  yield dataFrame({ type: 'start' });
  try {
    yield* stepOf(await replied(), { decided, ran }).map(dataFrame);
  } catch (error) {
    yield dataFrame({ type: 'error', errorText: problemOf(error).message });
  }
  yield DONE_FRAME;
}
