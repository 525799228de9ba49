import type { CheckModels } from '../../protocol/checks.js';
import { clientFor } from './client.js';
import { complete } from './complete.js';
import { ModelFailure } from './failure.js';

export const checkModels: CheckModels = {
  async ask(endpoint, { system, text: question }, { signal, meter, ...turn }) {
    const entries = [{ role: 'user' as const, text: question }];
    const { text, finish } = await complete(endpoint, { system, entries, tools: [] }, { signal, meter, turn });
    if (finish === 'refusal' || finish === 'filtered') throw new ModelFailure('rejected', 'the model refused');
    if (!text.trim()) throw new ModelFailure('transient', 'the answer was empty');
    return text;
  },
  moderate: async (endpoint, question, { signal }) =>
    (await clientFor(endpoint).moderations.create(question, { signal })).results?.[0]?.flagged,
};
