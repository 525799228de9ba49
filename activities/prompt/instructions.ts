import { resolve } from 'node:path';
import type { Config } from '../../protocol/config/index.js';
import type { Instruction } from '../../protocol/config/prompt.js';
import { messageOf, UsageError } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { readText } from '../../support/read-text.js';
import type { PromptSource } from './source.js';

const FETCH_TIMEOUT_MS = 10_000;
const MAX_FETCHED_BYTES = 1024 * 1024;

/** The team's instructions, and those that came with the message. */
export async function loadInstructions({ instructions, dir }: Config): Promise<PromptSource> {
  const loaded = await Promise.all(
    instructions.map(async (instruction) => ({ tools: instruction.tools, current: await load(instruction, dir) })),
  );
  return {
    text: (turn, offered) => ({
      stable: loaded
        .filter(({ tools }) => !tools || tools.some((tool) => offered.includes(tool)))
        .map(({ current }) => current())
        .join('\n\n'),
      fresh: turn.options.instructions,
    }),
  };
}

const tidy = (text: string) => text.replace(/\r\n?/g, '\n').trim();

async function load({ text = '', file, url, headers, refresh }: Instruction, dir: string): Promise<() => string> {
  if (url) return refreshed(() => fetchText(url, headers), refresh);
  const fixed = tidy(file ? await readText(resolve(dir, file)) : text);
  return () => fixed;
}

/** No turn waits for a refresh: it gets the text at hand, which also stays if the refresh fails. */
async function refreshed(fetchLatest: () => Promise<string>, everyMs: number): Promise<() => string> {
  let text = await fetchLatest();
  let dueAt = Date.now() + everyMs;

  async function refresh() {
    dueAt = Number.POSITIVE_INFINITY;
    try {
      text = await fetchLatest();
    } catch (error) {
      log.warn(`${messageOf(error)} The last text stays in use.`);
    }
    dueAt = Date.now() + everyMs;
  }

  return () => {
    if (Date.now() >= dueAt) void refresh();
    return text;
  };
}

async function fetchText(url: string, headers?: Record<string, string>): Promise<string> {
  // The rest of a URL may hold a credential.
  const { origin, pathname } = new URL(url);
  const failure = (why: string) => new UsageError(`Cannot fetch the instructions at ${origin}${pathname}: ${why}.`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    if (!response.ok) throw failure(`it answered ${response.status}`);
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_FETCHED_BYTES) throw failure(`they are over ${MAX_FETCHED_BYTES} bytes`);
      chunks.push(chunk);
    }
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const { name, cause } = error as Error;
    throw failure(cause ? messageOf(cause) : name);
  }
  const text = tidy(new TextDecoder().decode(Buffer.concat(chunks)));
  if (!text) throw failure('it answered with no text');
  return text;
}
