// Ranks tools by meaning, with a `/v1/embeddings` model. It only ever adds to the lexical search, so it never fails.

import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Config } from '../../protocol/config/index.js';
import type { Tool } from '../../protocol/tool.js';
import { log } from '../../support/log.js';
import type { Sought } from '../language/search/tool-index.js';
import { clientFor } from '../models/client.js';

const BATCH_SIZE = 128;
const MAX_INPUT_LENGTH = 1000;
const REQUEST_TIMEOUT_MS = 60_000;
/** How long a turn waits for vectors. The requests carry on, for the turns after it. */
const PATIENCE_MS = 2000;
const REST_AFTER_FAILURE_MS = 30_000;

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let n = 0; n < a.length; n++) sum += (a[n] as number) * (b[n] as number);
  return sum;
}

function unitVector(values: number[]): Float32Array {
  const vector = Float32Array.from(values);
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** Gives a function that lists `tools` nearest first, or lists none while the model is slow or down. */
export function rankByMeaning(endpoint: NonNullable<Config['embeddings']>, tools: readonly Tool[]) {
  async function embed(texts: string[]): Promise<Float32Array[]> {
    const input = texts.map((text) => text.slice(0, MAX_INPUT_LENGTH));
    // The client's default is base64, which some compatible servers ignore.
    const request = { model: endpoint.name, input, encoding_format: 'float' as const };
    const { data } = await clientFor(endpoint).embeddings.create(request, { timeout: REQUEST_TIMEOUT_MS });
    if (data.length !== texts.length) throw new RangeError('Some vectors are missing.');
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => unitVector(embedding));
  }

  const vectors: Float32Array[] = [];
  let embedding: Promise<void> | undefined;
  async function embedTools() {
    while (vectors.length < tools.length) {
      const batch = tools.slice(vectors.length, vectors.length + BATCH_SIZE);
      vectors.push(
        ...(await embed(
          batch.map(({ name, description, override: { examples = [] } }) =>
            [`${name}: ${description}`, ...examples].join('\n'),
          ),
        )),
      );
    }
  }

  // Every step of a turn asks with the same query.
  const queries = new LRUCache<string, Float32Array>({
    max: 256,
    fetchMethod: async (query) => (await embed([query]))[0],
  });
  let restUntil = 0;

  async function rank(query: string): Promise<Tool[]> {
    try {
      embedding ??= embedTools().finally(() => (embedding = undefined));
      const [target] = await Promise.all([queries.forceFetch(query), embedding]);
      const nearness = vectors.map((vector) => dot(vector, target));
      const ranked = tools.map((tool, n) => ({ tool, nearness: nearness[n] ?? 0 }));
      return ranked.sort((a, b) => b.nearness - a.nearness).map(({ tool }) => tool);
    } catch (error) {
      restUntil = Date.now() + REST_AFTER_FAILURE_MS;
      const { status } = error as { status?: number };
      log.warn(
        { model: endpoint.name, status },
        'The embeddings model failed, so tools are shortlisted by words alone',
      );
      return [];
    }
  }

  return async ({ query, signal }: Sought): Promise<Tool[]> => {
    if (Date.now() < restUntil || !query.trim()) return [];
    const givenUp = setTimeout(PATIENCE_MS, [], { signal, ref: false }).catch(() => []);
    return Promise.race([rank(query.slice(0, MAX_INPUT_LENGTH)), givenUp]);
  };
}
