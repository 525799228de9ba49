import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { MAX_RESULT_BYTES, unsent } from '../../failure.js';
import { linePacker, unpackArguments } from './digits.js';

/** The official transport, with exact numbers and the size limit. It has no hook for either, so this takes its pipes. */
export class StdioTransport extends StdioClientTransport {
  readonly #onTooLarge: () => void;

  constructor(server: StdioServerParameters, onTooLarge: () => void) {
    super({ ...server, stderr: 'pipe', maxBufferSize: Number.POSITIVE_INFINITY });
    this.#onTooLarge = onTooLarge;
  }

  get #child(): ChildProcessWithoutNullStreams | undefined {
    return Reflect.get(this, '_process');
  }

  override async start(): Promise<void> {
    await super.start();
    const stdout = this.#child?.stdout;
    const [read] = stdout?.listeners('data') ?? [];
    const pack = linePacker(this.#onTooLarge);
    let unended = 0;
    stdout?.removeAllListeners('data');
    stdout?.setEncoding('utf8').on('data', (chunk: string) => {
      if (unended > MAX_RESULT_BYTES) return;
      unended = (chunk.includes('\n') ? 0 : unended) + Buffer.byteLength(chunk);
      if (unended > MAX_RESULT_BYTES) this.#onTooLarge();
      else read?.(Buffer.from(pack(chunk)));
    });
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child) throw unsent(new Error('The server has exited.'));
    this.#child.stdin.write(`${unpackArguments(JSON.stringify(message))}\n`);
  }
}
