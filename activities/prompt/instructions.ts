import { resolve } from 'node:path';
import type { Config } from '../../protocol/config/index.js';
import type { Instruction } from '../../protocol/config/prompt.js';
import type { Catalog } from '../../protocol/tool.js';
import { messageOf, UsageError } from '../../support/errors.js';
import { hashOf } from '../../support/hash.js';
import { own } from '../../support/json.js';
import { log } from '../../support/log.js';
import { noSuch } from '../../support/nearest.js';
import { readText } from '../../support/read-text.js';
import { credentialsOf } from '../tools/credentials/credentials.js';
import type { Note, PromptSource, PromptText } from './source.js';

const MAX_FETCHED_BYTES = 1024 * 1024;

/** The team's instructions, and those that came with the message. */
export async function loadInstructions({ instructions, dir }: Config): Promise<PromptSource> {
  const loaded = await Promise.all(
    instructions.map(async (instruction) => ({ tools: instruction.tools, current: await load(instruction, dir) })),
  );
  const textFor = (offered: string[]) =>
    loaded
      .filter(({ tools }) => !tools || tools.some((tool) => offered.includes(tool)))
      .map(({ current }) => current())
      .join('\n\n');
  return {
    text: (turn, offered) => ({ system: textFor(offered), ...ofMessage(turn.options.instructions) }),
    standing: () => textFor([]),
  };
}

/** A message's instructions leave the prompt with the first message that comes without them. */
function ofMessage(instructions: string | undefined): PromptText {
  if (!instructions) return {};
  const note: Note = {
    key: `instructions:${hashOf(instructions)}`,
    text: `Instructions: ${instructions}`,
    revocable: true,
  };
  return { notes: [note], recall: (key) => (key === note.key ? note.text : undefined) };
}

/** An instruction for a tool that does not exist would never apply, and nobody would notice. */
export function requireInstructedTools({ instructions, overrides }: Config, { tools, builtins }: Catalog): void {
  const names = [...tools, ...builtins].map(({ name }) => name);
  for (const [index, instruction] of instructions.entries()) {
    const stray = instruction.tools?.find((name) => !names.includes(name) && !own(overrides, name)?.deny);
    if (stray === undefined) continue;
    throw new UsageError(`"${stray}" under instructions[${index}].tools matches no tool. ${noSuch(stray, names)}`);
  }
}

const tidy = (text: string) => text.replace(/\r\n?/g, '\n').trim();

async function load({ text = '', file, url, headers, refresh }: Instruction, dir: string): Promise<() => string> {
  if (url) return refreshed(() => fetchText(new URL(url), headers), refresh);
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
      log.warn(`${messageOf(error)}. The last text stays in use.`);
    }
    dueAt = Date.now() + everyMs;
  }

  return () => {
    if (Date.now() >= dueAt) void refresh();
    return text;
  };
}

async function fetchText(url: URL, headers: Record<string, string> = {}): Promise<string> {
  const { download, labelOf } = await import('../tools/http/download.js');
  const text = tidy(await download(url, credentialsOf({ headers }).fixed));
  if (text && Buffer.byteLength(text) <= MAX_FETCHED_BYTES) return text;
  throw new UsageError(`The instructions at ${labelOf(url)} are ${text ? 'over the limit of 1 MiB' : 'empty'}`);
}
