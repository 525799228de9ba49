import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { startTemporal } from '../../cli/temporal/start.js';

/** A Temporal server that can be killed and started again. Each start takes a new port, so a relay holds the address. */
export async function restartableTemporal(database: string) {
  let server = await startTemporal({ database });
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: '127.0.0.1', port: Number(server.address.split(':')[1]), noDelay: true });
    pipeline(near, far, near, () => {});
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');

  return {
    address: `127.0.0.1:${(relay.address() as AddressInfo).port}`,
    async restart() {
      await server.stop();
      server = await startTemporal({ database });
    },
    async stop() {
      relay.close();
      await server.stop();
    },
  };
}
