// Errand and the peer, each as a worker in a process of its own and a client in this one.

import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { request } from 'undici';
import { HEARTBEAT_MS } from '../../activities/steps/activity.js';
import { HEAP_FLAG } from '../../cli/worker.js';
import { workflowIdOf } from '../../protocol/names.js';
import { launch, ROOT, type StageOptions, stageApart } from '../../test/support/index.js';
import { routes } from '../../test/support/shop-operations.js';
import { sqliteIn, startPostgres } from '../chaos/databases.js';
import { ANSWER, INSTRUCTIONS } from './dialogues.js';
import type { World } from './world.js';

export interface Contestant {
  name: string;
  /** Gives the reply's text. */
  say(conversationId: string, text: string): Promise<string>;
  workflowIdOf(conversationId: string): string;
  /** Its worker, and its gateway if it has one. */
  pids: (number | undefined)[];
  /** Of its regular activities, if they heartbeat. */
  heartbeatMs?: number;
  storeBytes?(): Promise<number>;
  stop(): Promise<unknown>;
}

export const stageIn = ({ model, shop }: World, { config, ...options }: StageOptions = {}) =>
  stageApart({ model, shop, ...options, config: { instructions: INSTRUCTIONS, ...config } });

export type Errand = Awaited<ReturnType<typeof stageIn>>;

/** What both sides are given. */
export interface Terms {
  /** Code words each result, in place of a second model call. */
  templates?: boolean;
  /** `getOrder` alone, in place of the shop's eight tools. */
  oneTool?: boolean;
}

const routesOf = ({ oneTool }: Terms) => routes.filter(({ name }) => !oneTool || name === 'getOrder');

export interface Way {
  /** As Errand's client, or over HTTP: a message that is answered whole, or OpenAI's protocol with streaming. */
  by?: 'client' | 'gateway' | 'gateway, streaming';
  postgres?: boolean;
}

export async function startErrand(world: World, options: Terms & Way = {}): Promise<Contestant> {
  const { by = 'client', postgres, templates } = options;
  const names = routesOf(options).map(({ name }) => name);
  const database = postgres ? await startPostgres() : undefined;
  const errand = await stageIn(world, {
    config: {
      tools: [{ openapi: './shop.json', baseUrl: world.shop.url, include: names }],
      overrides: templates ? Object.fromEntries(names.map((name) => [name, { template: ANSWER }])) : {},
    },
    env: { ERRAND_STORE: database?.url },
  });
  if (by === 'client') await errand.gateway.kill();
  const ways: Record<typeof by, Contestant['say']> = {
    client: async (id, text) => (await errand.client.send(id, text)).text,
    gateway: async (id, text) => JSON.parse(await post(`${errand.url}/v1/conversations/${id}/messages`, { text })).text,
    async 'gateway, streaming'(id, content) {
      const body = { model: 'errand', stream: true, messages: [{ role: 'user', content }] };
      const frames = await post(`${errand.url}/v1/chat/completions`, body, { 'x-conversation-id': id });
      return [...frames.matchAll(/"content":(".*?")/g)].map(([, text = '']) => JSON.parse(text)).join('');
    },
  };
  return {
    name: ['Errand', templates && 'templates', by, postgres && 'Postgres'].filter(Boolean).join(', '),
    say: ways[by],
    workflowIdOf,
    pids: by === 'client' ? [errand.worker.pid] : [errand.worker.pid, errand.gateway.pid],
    heartbeatMs: HEARTBEAT_MS,
    storeBytes: (database ?? sqliteIn(errand.dataDir)).bytes,
    async stop() {
      await errand.stop();
      await database?.stop();
    },
  };
}

/** Throws an error with `retryAfterMs` if the gateway is overloaded. */
async function post(url: string, json: object, more?: Record<string, string>): Promise<string> {
  const { statusCode, headers, body } = await request(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...more },
    body: JSON.stringify(json),
  });
  const text = await body.text();
  if (statusCode === 200) return text;
  throw Object.assign(new Error(`${statusCode}: ${text}`), { retryAfterMs: Number(headers['retry-after']) * 1000 });
}

/** The last two go beyond the plugin's options: their workers have room for every conversation, and no sandbox timeout. */
export const PEER_SETTINGS = ['defaults', 'local activities', 'tuned, regular', 'tuned, local'] as const;
export type PeerSetting = (typeof PEER_SETTINGS)[number];

const TUNING = {
  maxConcurrentWorkflowTaskExecutions: 40,
  maxConcurrentLocalActivityExecutions: 1000,
  maxConcurrentActivityTaskExecutions: 1000,
  maxConcurrentWorkflowTaskPolls: 20,
  nonStickyToStickyPollRatio: 0.5,
};

/** A local model call holds its workflow task. With 300 such tasks at once, the peer's worker stalls for good. */
const TUNINGS: Partial<Record<PeerSetting, object>> = {
  'tuned, regular': TUNING,
  'tuned, local': { ...TUNING, maxConcurrentWorkflowTaskExecutions: 100 },
};

export async function startPeer(
  { address, model, shop }: World,
  setting: PeerSetting,
  terms: Terms = {},
): Promise<Contestant> {
  const { templates } = terms;
  const cwd = join(ROOT, 'bench/peer');
  if (!existsSync(join(cwd, 'node_modules'))) execSync('npm ci', { cwd, stdio: 'inherit' });
  const taskQueue = `peer-${randomUUID()}`;
  const tuning = TUNINGS[setting];
  const settings = {
    address,
    taskQueue,
    modelUrl: model.baseUrl,
    shopUrl: shop.url,
    routes,
    tuning,
    heapFlag: HEAP_FLAG,
  };
  const worker = launch([JSON.stringify(settings)], { cwd, script: join(cwd, 'worker.js') });
  await worker.printed(/ready/);

  const tools = routesOf(terms).map(({ name, summary, method, required = {}, optional }) => ({
    name,
    description: summary,
    parameters: { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) },
    write: method !== 'GET',
    local: tuning !== undefined,
  }));
  const agent = { instructions: INSTRUCTIONS, model: 'peer', tools, answer: templates ? ANSWER : undefined };
  const client = await createRequire(import.meta.url)('../peer/client.js').connect({
    address,
    taskQueue,
    agent,
    useLocalActivity: setting.includes('local'),
  });
  return {
    name: `peer, ${setting}${templates ? ', toolUseBehavior' : ''}`,
    say: client.say,
    workflowIdOf: (conversationId) => conversationId,
    pids: [worker.pid],
    stop: () => Promise.all([client.close(), worker.kill()]),
  };
}
