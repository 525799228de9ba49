import { messageOf } from '../support/errors.js';
import type { Context } from './context.js';
import { interrupted } from './interrupt.js';
import { HANGUP_HINT, reloadOnHangup } from './reload/index.js';

interface GatewayOptions {
  port: number;
  host?: string;
  temporalUi?: string;
}

export async function serve(context: Context, options: GatewayOptions): Promise<void> {
  const stopped = interrupted();
  const run = async () => {
    const starting = openGateway(context, options);
    reloadOnHangup(context, starting);
    const { url } = await starting;
    console.log(`The gateway is at ${url}`);
    console.log(HANGUP_HINT);
    // It stays up without Temporal: it can still be read from, and /healthz says when messages can be taken.
    await (await context.client()).ping().catch((error) => console.error(messageOf(error)));
    await stopped;
  };
  await Promise.race([stopped, run()]);
}

export async function openGateway(context: Context, options: GatewayOptions) {
  const config = await context.config();
  const [{ startGateway }, client] = await Promise.all([import('../gateway/index.js'), context.client()]);
  const gateway = await startGateway({ client, config, ...options });
  context.defer(() => gateway.stop());
  return gateway;
}
