// Errand and the peer, each as a worker in a process of its own and a client in this one.
import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { HEAP_FLAG } from '../../cli/worker.js';
import { workflowIdOf } from '../../protocol/names.js';
import { launch, ROOT, type StageOptions, stageApart } from '../../test/support/index.js';
import { routes } from '../../test/support/shop-operations.js';
import { CAPACITY } from '../../workers/run.js';
import { ANSWER, INSTRUCTIONS } from './dialogues.js';
import type { World } from './world.js';

export interface Contestant {
  name: string;
  say(conversationId: string, text: string): Promise<{ text: string; modelCalls: number }>;
  workflowIdOf(conversationId: string): string;
  stop(): Promise<unknown>;
}

export const stageIn = ({ model, shop }: World, { config, ...options }: StageOptions = {}) =>
  stageApart({ model, shop, ...options, config: { instructions: INSTRUCTIONS, ...config } });

export type Errand = Awaited<ReturnType<typeof stageIn>>;

/** With `templates`, code words each result, in place of a second model call. */
export async function startErrand(world: World, { templates = false } = {}): Promise<Contestant> {
  const overrides = Object.fromEntries(routes.map(({ name }) => [name, { template: ANSWER }]));
  const errand = await stageIn(world, { config: templates ? { overrides } : {} });
  // The peer has no gateway, so neither runs one here.
  await errand.gateway.kill();
  return {
    name: templates ? 'Errand, templates' : 'Errand',
    async say(conversationId, said) {
      const { text, usage } = await errand.client.send(conversationId, said);
      return { text, modelCalls: usage.modelCalls };
    },
    workflowIdOf,
    stop: errand.stop,
  };
}

/** The last goes beyond the plugin's options: it has Errand's worker settings, and its reads are local too. */
export const PEER_SETTINGS = ['defaults', 'local activities', 'tuned by hand'] as const;
export type PeerSetting = (typeof PEER_SETTINGS)[number];

export async function startPeer(
  { address, model, shop }: World,
  setting: PeerSetting,
  { templates = false } = {},
): Promise<Contestant> {
  const cwd = join(ROOT, 'bench/peer');
  if (!existsSync(join(cwd, 'node_modules'))) execSync('npm ci', { cwd, stdio: 'inherit' });
  const taskQueue = `peer-${randomUUID()}`;
  const tuning = setting === 'tuned by hand' ? CAPACITY : undefined;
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

  const tools = routes.map(({ name, summary, method, required = {}, optional }) => ({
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
    useLocalActivity: setting !== 'defaults',
  });
  return {
    name: `peer, ${setting}${templates ? ', toolUseBehavior' : ''}`,
    say: client.say,
    workflowIdOf: (conversationId) => conversationId,
    stop: () => Promise.all([client.close(), worker.kill()]),
  };
}
