// The world around one Errand under test: a folder, a task queue, the model and the shop.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type Files, makeFolder } from './folder.js';
import { type Model, startModel } from './model.js';
import { testTemporal } from './prepare.js';
import { type Env, type Launched, launch } from './program.js';
import { type Shop, startShop } from './shop.js';

export const SHOP_TOKEN = 'shop-token-7f3a91';
export const MODEL_KEY = 'model-key-c25e08';

type Written = { model?: object | null; [key: string]: unknown };

export interface StageOptions {
  /**
   * Laid over the default, which has the scripted model and the shop's tools (`shop.json`). Keys of `model` are
   * merged, and `model: null` leaves the model out.
   */
  config?: Written | ((world: { model: Model; shop: Shop }) => Written);
  /** For `${NAME}`, Temporal, the store, the gateway and child processes. `process.env` is left alone. */
  env?: Env;
  /** Written beside the configuration. */
  files?: Files;
  /** Ones that are already running, in place of new ones. */
  model?: Model;
  shop?: Shop;
}

/** Everything but Errand itself. Enough for commands: `run('tools', '--json')`. */
export async function setting(options: StageOptions = {}) {
  const stops: (() => unknown)[] = [];
  const owned = <Part extends { stop(): unknown }>(part: Part) => {
    stops.push(() => part.stop());
    return part;
  };
  const server = owned(await testTemporal());
  const model = options.model ?? owned(await startModel());
  const shop = options.shop ?? owned(await startShop());

  const given = typeof options.config === 'function' ? options.config({ model, shop }) : options.config;
  const scripted = { name: 'scripted', baseUrl: model.baseUrl, apiKey: MODEL_KEY };
  const written = {
    tools: [{ openapi: './shop.json', baseUrl: shop.url, headers: { Authorization: `Bearer ${SHOP_TOKEN}` } }],
    ...given,
    model: given?.model === null ? undefined : { ...scripted, ...given?.model },
  };
  const { dir, write, remove } = makeFolder({ 'shop.json': shop.document, ...options.files });
  stops.push(remove);
  const env: Env = { TEMPORAL_ADDRESS: server.address, TEMPORAL_TASK_QUEUE: `test-${randomUUID()}`, ...options.env };

  /** Starts the built program in the folder. It is killed, at the latest, by `stop`. */
  function start(args: string[], more: { env?: Env; input?: string } = {}): Launched {
    write('errand.json', written);
    const child = launch(args, { cwd: dir, input: more.input, env: { ...env, ...more.env } });
    stops.push(() => child.kill());
    return child;
  }

  return {
    model,
    shop,
    dir,
    dataDir: join(dir, '.errand'),
    env,
    written,
    write,
    start,
    /** Runs a command of the built program to its end: `{ code, stdout, stderr }`. */
    run: (...args: string[]) => start(args).ended,
    /** Has `stop` stop this too, before whatever it was given earlier. */
    owned,
    async stop() {
      for (const stop of stops.splice(0).reverse()) await stop();
    },
  };
}
