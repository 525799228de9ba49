// Replays N recorded conversations of five turns with the built program, and prints the time and the peak memory.
// Usage: npx jiti bench/replay/index.ts 10000 [options of errand replay]. Memory is read from /proc, so it needs Linux.
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { calls, type Stage, says, stage } from '../../test/support/index.js';

/** Different conversations, which the file then repeats. */
const ORIGINALS = 20;
const SAMPLE_MS = 250;

/** A read, a question and its answer, and a write with its confirmation. */
async function record({ model, chat }: Stage, n: number): Promise<void> {
  const orderId = `A-${1000 + n}`;
  model.when(orderId, calls('getOrder', { orderId }), says(`Order ${orderId} is packed.`));
  model.when('deliver', calls('quoteDelivery', { speed: 'express' }));
  model.when('Buy', calls('placeOrder', { product: 'bell', quantity: n + 1 }));
  const { say } = chat({ userId: `user-${n}`, timeZone: 'Europe/Tallinn' });
  for (const text of [
    `Where is ${orderId}?`,
    'What does express delivery cost?',
    'tomorrow',
    `Buy ${n + 1} bells`,
    'yes',
  ]) {
    await say(text);
  }
}

/** The peak resident memory, in MB, of a process and each of its descendants, by name. */
function peaksOf(pid: string): [string, number][] {
  if (!existsSync(`/proc/${pid}`)) return [];
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  const name = /^Name:\s+temporal/.test(status) ? 'temporal' : 'errand';
  return [[name, Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? 0) / 1024], ...children.flatMap(peaksOf)];
}

async function main(count: number, options: string[]): Promise<void> {
  const errand = await stage();
  try {
    for (let n = 0; n < ORIGINALS; n++) await record(errand, n);
    const originals = (await errand.run('export')).stdout.trim().split('\n');
    const file = join(errand.dir, 'recorded.jsonl');
    await writeFile(file, linesOf(originals, count));

    const began = performance.now();
    // With no address, the replay starts a Temporal server of its own, which is part of what is measured.
    const replay = errand.start(['replay', file, '--json', ...options], { env: { TEMPORAL_ADDRESS: undefined } });
    const peaks: Record<string, number> = {};
    const sampling = setInterval(() => {
      for (const [name, mb] of peaksOf(String(replay.pid))) peaks[name] = Math.max(peaks[name] ?? 0, mb);
    }, SAMPLE_MS);
    const { code, stdout, stderr } = await replay.ended.finally(() => clearInterval(sampling));
    const seconds = (performance.now() - began) / 1000;
    if (code !== 0) throw new Error(`The replay ended with ${code}:\n${stdout.slice(0, 2000)}${stderr}`);

    const { same, turns } = JSON.parse(stdout);
    console.log(`${cpus().length} cores, ${cpus()[0]?.model}, Node ${process.versions.node}`);
    console.log(
      `${same} conversations, ${turns} turns: ${seconds.toFixed(1)} s, ${Math.round(turns / seconds)} turns/s`,
    );
    for (const [name, mb] of Object.entries(peaks)) console.log(`Peak memory of ${name}: ${Math.round(mb)} MB`);
  } finally {
    await errand.stop();
  }
}

function* linesOf(originals: string[], count: number): Generator<string> {
  for (let n = 0; n < count; n++) {
    yield `${JSON.stringify({ ...JSON.parse(originals[n % originals.length] ?? ''), id: `c${n}` })}\n`;
  }
}

const [count = '1000', ...options] = process.argv.slice(2);
void main(Number(count), options);
