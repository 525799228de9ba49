import type { Endpoint } from '../../protocol/config/model.js';
import { complete, type Listener } from './complete.js';
import type { ModelRequest } from './exchange.js';
import { ModelFailure } from './failure.js';

export { clientFor } from './client.js';

type Question = Pick<ModelRequest, 'system' | 'entries'> & Listener;

/** One request that can call no tool. Gives the text of the answer, and throws if there is none. */
export async function askModel(endpoint: Endpoint, { system, entries, ...listener }: Question): Promise<string> {
  const { text, finish } = await complete(endpoint, { system, entries, tools: [] }, listener);
  if (finish === 'refusal' || finish === 'filtered') throw new ModelFailure('rejected', 'the model refused');
  if (!text.trim()) throw new ModelFailure('transient', 'the answer was empty');
  return text;
}
