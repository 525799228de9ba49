// llama.cpp's real server, with a strict chat template and a model that always says the same.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { freePort } from '../../cli/ports.js';
import { makeFolder } from './folder.js';
import { eventually } from './http.js';
import { tinyModel } from './tiny-model.js';

/** The path of `llama-server`. */
export const LLAMA = process.env.ERRAND_TEST_LLAMA;

export async function startLlama(answer: string) {
  const { dir, remove } = makeFolder({});
  const model = join(dir, 'tiny.gguf');
  writeFileSync(model, tinyModel(answer));
  const port = await freePort();
  const template = fileURLToPath(new URL('strict.jinja', import.meta.url));
  const settings = {
    model,
    port,
    host: '127.0.0.1',
    'chat-template-file': template,
    'ctx-size': 32_768,
    parallel: 1,
    threads: 1,
    predict: 16,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(LLAMA ?? '', ['--jinja', '--offline', '--no-warmup', ...flags], { stdio: 'ignore' });
  const closed = once(server, 'close');
  const url = `http://127.0.0.1:${port}`;
  async function stop() {
    server.kill('SIGKILL');
    await closed.finally(remove);
  }
  await eventually(async () => (await fetch(`${url}/health`)).ok).catch(async (error) => {
    await stop();
    throw error;
  });

  /** The prompt that the template makes of a Chat Completions request. */
  async function render(request: object): Promise<string> {
    const response = await fetch(`${url}/apply-template`, { method: 'POST', body: JSON.stringify(request) });
    const { prompt, error } = (await response.json()) as { prompt: string; error?: { message: string } };
    if (error) throw new Error(error.message);
    return prompt;
  }
  return { baseUrl: `${url}/v1`, render, stop };
}
