// Errand's wording and plain proposer over a real catalog. No tool is called.
import { onTestFinished } from 'vitest';
import { createWording } from '../../activities/language/wording/index.js';
import { loadInstructions } from '../../activities/prompt/instructions.js';
import { plainProposer } from '../../activities/proposers/plain.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { newConversation } from '../../protocol/conversation.js';
import { parseConfig } from '../../support/load-config.js';
import { makeFolder } from '../support/folder.js';
import { shopDocument } from '../support/shop-operations.js';

export const NOW = Date.parse('2031-02-12T12:00:00Z');

const properties = {
  countryIsoCode: { type: 'string' },
  giftWrap: { type: 'boolean' },
  time: { type: 'string', format: 'time' },
  floor: { type: 'integer' },
  customerId: { type: 'string' },
  address: { type: 'object', properties: { postDate: { type: 'string', format: 'date' } } },
};
const sendParcel = {
  name: 'sendParcel',
  description: 'Send a parcel. Costs money.',
  parameters: { type: 'object', properties },
};

export const task = (tool, missing, invalid?) => ({ callId: 'c1', tool, collectedParams: {}, missing, invalid });
export const wait = (tool, args, waitingFor = 'user') => ({
  callId: 'c1',
  tool,
  args,
  effect: 'write',
  waitingFor,
  expiresAt: NOW,
});
export const outcome = (tool, view, more = {}) => ({
  ...{ callId: 'c1', tool, args: {}, status: 'ok', cached: false, effect: 'read', fetchedAt: NOW, view },
  ...more,
});

export async function desk(written = {}) {
  const { dir, remove } = makeFolder({ 'shop.json': shopDocument('http://127.0.0.1:1') });
  onTestFinished(remove);
  const config = parseConfig({ tools: [{ openapi: './shop.json' }, { client: sendParcel }], ...written }, dir, {});
  const services = { config, catalog: await loadCatalog(config) };
  const wording = createWording({ ...services, standing: (await loadInstructions(config)).standing });
  const conversationOf = (state) => ({ ...newConversation(), turn: 1, ...state });
  return {
    languageOf: (text, state = {}) => wording.languageOf({ text }, conversationOf(state)),
    reply: (parts, { proposal, outcomes = [], whole, ...state } = {}) =>
      wording.reply({
        parts: [parts].flat().map((part) => (typeof part === 'string' ? { say: part } : part)),
        conversation: conversationOf(state),
        proposal,
        outcomes,
        resultOf: async () => whole ?? outcomes[0].view,
        now: NOW,
      }),
    propose: (text, state = {}, turn = {}) =>
      plainProposer(services)({
        ...{ step: 0, message: { text }, now: NOW, timeZone: 'UTC', language: state.language ?? 'en' },
        conversation: conversationOf(state),
        ...turn,
      }),
  };
}
