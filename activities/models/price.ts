import { createRequire } from 'node:module';
import type * as Prices from '@pydantic/genai-prices';
import type { Endpoint } from '../../protocol/config/model.js';
import { urlOf } from './client.js';
import type { Tokens } from './exchange.js';

// Required, not imported: the table is large and loads on first use, yet start-up must be able to ask at once.
const require = createRequire(import.meta.url);
const unlisted = new WeakSet<Endpoint>();

/** USD, by the configured price or else the published one. `undefined` if there is neither. */
export function costOf(endpoint: Endpoint, { input, output, cached = 0 }: Tokens): number | undefined {
  const { price, name } = endpoint;
  if (price) {
    return ((input - cached) * price.input + cached * (price.cachedInput ?? price.input) + output * price.output) / 1e6;
  }
  if (unlisted.has(endpoint)) return undefined;
  const { calcPrice }: typeof Prices = require('@pydantic/genai-prices');
  const usage = { input_tokens: input, output_tokens: output, cache_read_tokens: Math.min(cached, input) };
  // Behind a proxy, the name alone tells the provider.
  const listed = calcPrice(usage, name, { providerApiUrl: urlOf(endpoint) }) ?? calcPrice(usage, name);
  if (!listed) unlisted.add(endpoint);
  return listed?.total_price;
}
