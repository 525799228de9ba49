import { createRequire } from 'node:module';
import type * as Prices from '@pydantic/genai-prices';
import type { Endpoint } from '../../protocol/config/model.js';
import { urlOf } from './client.js';
import type { Tokens } from './exchange.js';

// Required, not imported: the table is large and loads on first use, yet start-up must be able to ask at once.
const require = createRequire(import.meta.url);
const unlisted = new WeakSet<Endpoint>();

/** USD, by the configured price or else the published one. `undefined` if there is neither. */
export function costOf(endpoint: Endpoint, { input, output, ...cache }: Tokens): number | undefined {
  const { price, name } = endpoint;
  const cached = Math.min(cache.cached ?? 0, input);
  const written = Math.min(cache.cacheWrite ?? 0, input - cached);
  if (price) {
    const { cachedInput = price.input, cacheWrite = price.input } = price;
    const uncached = input - cached - written;
    return (uncached * price.input + cached * cachedInput + written * cacheWrite + output * price.output) / 1e6;
  }
  if (unlisted.has(endpoint)) return undefined;
  const { calcPrice }: typeof Prices = require('@pydantic/genai-prices');
  const usage = { input_tokens: input, output_tokens: output, cache_read_tokens: cached, cache_write_tokens: written };
  // Behind a proxy, the name alone tells the provider.
  const listed = calcPrice(usage, name, { providerApiUrl: urlOf(endpoint) }) ?? calcPrice(usage, name);
  if (!listed) unlisted.add(endpoint);
  return listed?.total_price;
}
