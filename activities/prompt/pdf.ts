// Reads a user's PDF in a process of its own, so that no file can stall or crash the worker.
import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { createSlots, withSlot } from '../../support/slots.js';
import { type Accepts, type AttachmentPart, unusable } from '../models/attachment-parts.js';

export interface PdfJob {
  name: string;
  bytes: Uint8Array;
  accepts: Accepts;
}

const TIMEOUT_MS = 30_000;
const HEAP_MEGABYTES = 512;

const takeSlot = createSlots(2);

export const pdfParts = (job: PdfJob): Promise<AttachmentPart[]> => withSlot(takeSlot, () => readApart(job));

function readApart(job: PdfJob): Promise<AttachmentPart[]> {
  const reader = fork(createRequire(import.meta.url).resolve('#root/dist/activities/prompt/pdf-reader.js'), {
    execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  return new Promise<AttachmentPart[]>((resolve, reject) => {
    reader.on('message', (parts) => resolve(parts as AttachmentPart[]));
    reader.on('close', () => resolve([unusable(job.name, 'it could not be read in the time and memory allowed')]));
    reader.on('error', reject);
    reader.send(job);
  }).finally(() => reader.kill());
}
