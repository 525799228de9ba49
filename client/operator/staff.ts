// The client's methods that reach across conversations. They use the store alone.
import type { Store } from '../../store/store.js';
import type { Staff } from '../client.js';
import { reachStore } from '../reach.js';
import { listCalls, listConversations } from './look.js';
import { statsOf } from './stats.js';

const PAGE = 100;
const WEEK_MS = 7 * 86_400_000;
const RESULT_CHARS = 4000;

export const createStaff = (store: Store): Staff => ({
  async conversations({ limit = PAGE, ...filter } = {}) {
    const { rows, next } = await reachStore(() => listConversations(store, { ...filter, limit }));
    return { conversations: rows, next };
  },
  async calls({ limit = PAGE, ...filter } = {}) {
    const resultChars = filter.conversationId === undefined ? undefined : RESULT_CHARS;
    const { rows, next } = await reachStore(() => listCalls(store, { ...filter, limit, resultChars }));
    return { calls: rows.map(({ signature, freshUntil, lapsed, ...call }) => call), next };
  },
  stats: ({ since = Date.now() - WEEK_MS, assistant } = {}) => reachStore(() => statsOf(store, { since, assistant })),
  dismissPushes: (conversationId) => reachStore(() => store.outbox.dismiss(conversationId)),
});
