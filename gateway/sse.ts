// Server-sent events, written straight to the socket: the next frame is fetched only once the reader has taken the last.
import { once } from 'node:events';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Backing, Exchange } from './context.js';
import { openStreams } from './metrics.js';
import { problemOf } from './problem.js';

const HEARTBEAT_MS = 15_000;

export const SSE_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  connection: 'keep-alive',
  'x-accel-buffering': 'no',
};

export const dataFrame = (value: unknown) => `data: ${JSON.stringify(value)}\n\n`;
export const DONE_FRAME = 'data: [DONE]\n\n';

interface Stream {
  frames: AsyncIterable<string>;
  headers?: Record<string, string>;
}

export function streamResponse(c: Exchange, { config }: Backing, { frames, headers }: Stream): Response {
  const { outgoing } = c.env;
  // `c.res` has what middleware set, such as the headers that let another origin read this.
  outgoing.writeHead(200, { ...Object.fromEntries(c.res.headers), ...SSE_HEADERS, ...headers }).flushHeaders();
  const heartbeat = setInterval(() => outgoing.write(': ping\n\n'), HEARTBEAT_MS);

  async function pump() {
    if (c.req.method === 'HEAD') return;
    for await (const frame of frames) {
      heartbeat.refresh();
      if (outgoing.write(frame)) continue;
      const drained = once(outgoing, 'drain', { signal: AbortSignal.timeout(config.gateway.slowReaderTimeout) });
      if (!(await drained.catch(() => false))) return void outgoing.destroy();
    }
  }

  openStreams.inc();
  // The status has gone out, so a fault can only be logged. The reader sees the stream end, and may resume.
  pump()
    .catch(problemOf)
    .finally(() => {
      clearInterval(heartbeat);
      openStreams.dec();
      outgoing.end();
    });
  return RESPONSE_ALREADY_SENT;
}
