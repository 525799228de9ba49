// Errand and the peer, each as a worker in a process of its own and a client in this one.
import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { workflowIdOf } from '../../protocol/names.js';
import { launch, ROOT, type StageOptions, stageApart } from '../../test/support/index.js';
import { routes } from '../../test/support/shop-operations.js';
import { INSTRUCTIONS } from './dialogues.js';
import type { World } from './world.js';

export interface Contestant {
  name: string;
  say(conversationId: string, text: string): Promise<{ text: string; modelCalls: number }>;
  workflowIdOf(conversationId: string): string;
  stop(): Promise<unknown>;
}

export const stageIn = ({ model, shop }: World, { config, ...options }: StageOptions = {}) =>
  stageApart({ model, shop, ...options, config: { instructions: INSTRUCTIONS, ...config } });

export async function startErrand(world: World): Promise<Contestant> {
  const errand = await stageIn(world);
  // The peer has no gateway, so neither runs one here.
  await errand.gateway.kill();
  return {
    name: 'Errand',
    async say(conversationId, said) {
      const { text, usage } = await errand.client.send(conversationId, said);
      return { text, modelCalls: usage.modelCalls };
    },
    workflowIdOf,
    stop: errand.stop,
  };
}

export async function startPeer({ address, model, shop }: World, useLocalActivity: boolean): Promise<Contestant> {
  const cwd = join(ROOT, 'bench/peer');
  if (!existsSync(join(cwd, 'node_modules'))) execSync('npm ci', { cwd, stdio: 'inherit' });
  const taskQueue = `peer-${randomUUID()}`;
  const settings = { address, taskQueue, modelUrl: model.baseUrl, shopUrl: shop.url, routes };
  const worker = launch([JSON.stringify(settings)], { cwd, script: join(cwd, 'worker.js') });
  await worker.printed(/ready/);

  const tools = routes.map(({ name, summary, method, required = {}, optional }) => ({
    name,
    description: summary,
    parameters: { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) },
    write: method !== 'GET',
  }));
  const agent = { instructions: INSTRUCTIONS, model: 'peer', tools };
  const client = await createRequire(import.meta.url)('../peer/client.js').connect({
    address,
    taskQueue,
    agent,
    useLocalActivity,
  });
  return {
    name: useLocalActivity ? 'peer, local activities' : 'peer, defaults',
    say: client.say,
    workflowIdOf: (conversationId) => conversationId,
    stop: () => Promise.all([client.close(), worker.kill()]),
  };
}
