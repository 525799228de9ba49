// The outcomes of a batch, in a file as they come. That keeps memory flat, and lets an interrupted batch carry on.
import { appendFileSync } from 'node:fs';
import { type FileHandle, open, rm } from 'node:fs/promises';
import type { Outcome } from './outcome.js';

export class Ledger {
  /** Where each outcome is in the file, by its conversation's line. */
  private readonly places = new Map<number, { position: number; length: number }>();
  private size = 0;

  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
  ) {}

  static async open(path: string, { resume = false }): Promise<Ledger> {
    // Removed rather than emptied, so that a replay of the same file that runs beside this one keeps its own.
    if (!resume) await rm(path, { force: true });
    const ledger = new Ledger(path, await open(path, 'a+', 0o600));
    if (resume) await ledger.recover();
    return ledger;
  }

  get count(): number {
    return this.places.size;
  }

  has(line: number): boolean {
    return this.places.has(line);
  }

  add(outcome: Outcome): void {
    const text = JSON.stringify(outcome).replace(/[\u2028\u2029]/g, ' ');
    appendFileSync(this.file.fd, `${text}\n`);
    this.note(outcome.line, text);
  }

  /** In the order of their lines. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Outcome> {
    for (const [, { position, length }] of [...this.places].sort(([a], [b]) => a - b)) {
      const { buffer } = await this.file.read(Buffer.alloc(length), { position });
      yield JSON.parse(buffer.toString());
    }
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private note(line: number, text: string): void {
    const length = Buffer.byteLength(text);
    this.places.set(line, { position: this.size, length });
    this.size += length + 1;
  }

  /** A process that was killed may have left half a line. */
  private async recover(): Promise<void> {
    const { size } = await this.file.stat();
    for await (const text of (await open(this.path)).readLines()) {
      if (this.size + Buffer.byteLength(text) < size) this.note((JSON.parse(text) as Outcome).line, text);
    }
    await this.file.truncate(this.size);
  }
}
