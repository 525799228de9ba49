// Temporal's codec server protocol, through which its UI and command line read encrypted histories.

import type { Payload, PayloadCodec } from '@temporalio/common';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { z } from 'zod';
import { requireKind } from './auth/access.js';
import { isLoopback } from './auth/origins.js';
import { readBody } from './body.js';
import type { GatewayEnv } from './context.js';
import { Problem, problemResponse } from './problem.js';

// Protobuf's JSON leaves out whatever is empty, such as the arguments of a workflow that has none.
const payloadSchema = z.object({ metadata: z.record(z.string(), z.base64()).nullish(), data: z.base64().nullish() });
export const payloadsSchema = z.object({ payloads: z.array(payloadSchema).default([]) });

type WirePayload = z.infer<typeof payloadSchema>;

interface CodecOptions {
  codec: PayloadCodec;
  /** Addresses of the UIs that may call from a browser. */
  uis: string[];
}

export function codecRoutes({ codec, uis }: CodecOptions) {
  const app = new Hono<GatewayEnv>().onError(problemResponse);
  app.use(
    cors({
      origin: uis.flatMap(originsOf),
      allowMethods: ['POST'],
      allowHeaders: ['authorization', 'authorization-extras', 'content-type', 'x-namespace'],
      credentials: true,
    }),
  );

  // Whoever gets in can decrypt everything, so this stays shut even on loopback until there is an operator key.
  app.use(async (c, next) => {
    const { caller } = c.var;
    if (caller.kind === 'operator' && !caller.keyless) return next();
    if (caller.kind === 'user' || caller.kind === 'staff') requireKind(caller);
    const refusal = problemResponse(new Problem('unauthorized', 'The codec needs ERRAND_OPERATOR_KEY.'));
    // The UI cannot be given a key. A browser can, as the password of a login that it then sends along.
    if (c.req.method === 'GET') refusal.headers.set('www-authenticate', 'Basic realm="Errand operator key"');
    return refusal;
  });

  app.get('/login', (c) => c.text("This browser can now read encrypted payloads in Temporal's UI."));

  for (const direction of ['encode', 'decode'] as const) {
    app.post(`/${direction}`, async (c) => {
      const { payloads } = await readBody(c, payloadsSchema);
      return c.json({ payloads: (await codec[direction](payloads.map(fromWire))).map(toWire) });
    });
  }
  return app;
}

/** A UI on this machine is the same one under each of the machine's names, and people type any of them. */
function originsOf(ui: string): string[] {
  const { origin, protocol, hostname, port } = new URL(ui);
  const aliases = isLoopback(hostname) ? ['localhost', '127.0.0.1', '[::1]'] : [];
  return [origin, ...aliases.map((host) => new URL(`${protocol}//${host}:${port}`).origin)];
}

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
const bytesOf = (base64: string) => Buffer.from(base64, 'base64');
const base64Of = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64');

const fromWire = ({ metadata, data }: WirePayload): Payload => ({
  metadata: mapValues(metadata ?? {}, bytesOf),
  data: bytesOf(data ?? ''),
});

const toWire = ({ metadata, data }: Payload): WirePayload => ({
  metadata: mapValues(metadata ?? {}, base64Of),
  data: base64Of(data ?? new Uint8Array()),
});
