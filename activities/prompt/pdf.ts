// Reads a user's PDF in a process of its own, so that no file can stall or crash the worker.
import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { log } from '../../support/log.js';
import { installCommand, isInstalled } from '../../support/optional.js';
import { createSlots, withSlot } from '../../support/slots.js';
import { type Accepts, type AttachmentPart, unusable } from '../models/attachment-parts.js';

export interface PdfJob {
  name: string;
  bytes: Uint8Array;
  accepts: Accepts;
  /** Asks for its text as one part, with nothing around it. */
  bare?: true;
}

const TIMEOUT_MS = 30_000;
const HEAP_MEGABYTES = 512;

const CANVAS = '@napi-rs/canvas';
export const NO_PAGE_IMAGES = `To show a model a PDF's pages, as a scan needs, run: ${installCommand(CANVAS)}`;
export const canDrawPages = () => isInstalled(CANVAS);

const takeSlot = createSlots(2);

export async function pdfParts(job: PdfJob): Promise<AttachmentPart[]> {
  const lacksCanvas = job.accepts.images && !canDrawPages();
  const accepts = { ...job.accepts, images: job.accepts.images && !lacksCanvas };
  const parts = await withSlot(takeSlot, () => readApart({ ...job, accepts }));
  if (lacksCanvas && parts?.[0]?.type === 'text') log.error(`A PDF was read as text only. ${NO_PAGE_IMAGES}`);
  return parts ?? [unusable(job.name, 'it could not be read in the time and memory allowed')];
}

/** All the text that a model could be shown of it. `undefined` if it could not be read in the time and memory allowed. */
export async function pdfText(bytes: Uint8Array): Promise<string | undefined> {
  const job = { name: '', bytes, accepts: { images: false, pdf: false }, bare: true } as const;
  const [part] = (await withSlot(takeSlot, () => readApart(job))) ?? [];
  return part?.type === 'text' ? part.text : undefined;
}

function readApart(job: PdfJob): Promise<AttachmentPart[] | undefined> {
  const reader = fork(createRequire(import.meta.url).resolve('#root/dist/activities/prompt/pdf-reader.js'), {
    execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  return new Promise<AttachmentPart[] | undefined>((resolve, reject) => {
    reader.on('message', (parts) => resolve(parts as AttachmentPart[]));
    reader.on('close', () => resolve(undefined));
    reader.on('error', reject);
    reader.send(job);
  }).finally(() => reader.kill());
}
