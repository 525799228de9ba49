// The team's own Temporal worker, with no Errand code. Its hotel and bank are in memory, and print what they do.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { ApplicationFailure } from '@temporalio/common';
import { NativeConnection, Worker } from '@temporalio/worker';

/** The hotel in this city reserves rooms, and then fails to confirm them. */
const FULL_CITY = process.env.FULL_CITY ?? 'Vilnius';

const rooms = new Map();
const charges = new Map();
let bookings = 1000;

const activities = {
  async reserve({ key, city }) {
    rooms.set(key, city);
    console.log(`Reserved a room in ${city}`);
  },
  async charge({ key, amount }) {
    charges.set(key, amount);
    console.log(`Charged €${amount}`);
  },
  async confirm({ city }) {
    await sleep(3000);
    if (city === FULL_CITY) throw ApplicationFailure.nonRetryable('The hotel is full.');
    return { booking: `B-${++bookings}` };
  },
  async refund({ key }) {
    if (charges.has(key)) console.log(`Refunded €${charges.get(key)}`);
    charges.delete(key);
  },
  async release({ key }) {
    if (rooms.has(key)) console.log(`Released the room in ${rooms.get(key)}`);
    rooms.delete(key);
  },
};

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS }),
  taskQueue: process.env.HOTEL_QUEUE ?? 'hotel',
  workflowsPath: fileURLToPath(new URL('workflows.js', import.meta.url)),
  activities,
});
await worker.run();
