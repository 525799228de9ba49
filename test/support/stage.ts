// A whole Errand on a fresh task queue and data folder.
import type { MessageInput } from '../../client/client.js';
import { parseConfig } from '../../support/load-config.js';
import { chatWith, requester } from './chat.js';
import { type StageOptions, setting } from './setting.js';

type Setting = Awaited<ReturnType<typeof setting>>;

/** Store, worker, client and gateway in this process. Call `stop` when done. */
export const stage = (options?: StageOptions) =>
  within(options, async (world) => {
    const [{ startWorker }, { startGateway }] = await Promise.all([
      import('../../workers/index.js'),
      import('../../gateway/index.js'),
    ]);
    const config = parseConfig(world.written, world.dir, world.env);
    const caller = await callerIn(world);
    const { store, temporal, client } = caller;
    let worker = await startWorker({ config, store, temporal });
    world.owned({ stop: () => worker.stop() });
    const { url } = world.owned(await startGateway({ client, config, port: 0, env: world.env }));
    return {
      ...caller,
      config,
      url,
      request: requester(url),
      /** Stops the worker in good order and starts another, with `changes` laid over the configuration. */
      async restartWorker(changes: object = {}) {
        await worker.stop();
        const changed = parseConfig({ ...world.written, ...changes }, world.dir, world.env);
        worker = await startWorker({ config: changed, store, temporal });
      },
    };
  });

/** `errand worker` and `errand serve` as child processes. To crash one: `await worker.kill()`, then `startWorker()`. */
export const stageApart = (options?: StageOptions) =>
  within(options, async (world) => {
    const startWorker = async () => {
      const worker = world.start(['worker']);
      await worker.printed(/task queue/);
      return worker;
    };
    const startGateway = async (port = 0) => {
      const gateway = world.start(['serve', '--port', String(port)]);
      const [url] = await gateway.printed(/http:\S+/);
      return { ...gateway, url, port: Number(new URL(url).port) };
    };
    const [worker, gateway, caller] = await Promise.all([startWorker(), startGateway(), callerIn(world)]);
    return { ...caller, worker, gateway, startWorker, startGateway, url: gateway.url, request: requester(gateway.url) };
  });

export type Stage = Awaited<ReturnType<typeof stage>>;

async function within<Parts>(options: StageOptions | undefined, start: (world: Setting) => Promise<Parts>) {
  const world = await setting(options);
  try {
    return { ...world, ...(await start(world)) };
  } catch (error) {
    await world.stop();
    throw error;
  }
}

async function callerIn({ dataDir, env, owned }: Setting) {
  const [{ openStore }, { connect }, { temporalSettings }] = await Promise.all([
    import('../../store/open.js'),
    import('../../client/index.js'),
    import('../../client/temporal.js'),
  ]);
  const store = await openStore({ dataDir, url: env.ERRAND_STORE, keys: env.ERRAND_ENCRYPTION_KEY });
  owned({ stop: () => store.close() });
  const temporal = temporalSettings(env);
  const client = await connect({ store, temporal });
  owned({ stop: () => client.close() });
  const chat = (always?: Partial<MessageInput>, id?: string) => chatWith(client, always, id);
  return { store, temporal, client, chat };
}
