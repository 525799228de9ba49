// The staff page. The address says what is open, so a link in an alert or a bookmark leads straight to it.
import { byId, el, fill } from '../dom.js';
import { Problem } from '../widget/api.js';
import { createConversation } from './conversation.js';
import { createQueue } from './queue.js';
import { signOut } from './session.js';
import { createStats } from './stats.js';

/** It polls: a stream for each open tab would use up the six connections that a browser makes to the gateway. */
const REFRESH_MS = { conversations: 2000, stats: 30_000 };

const main = byId('main');
const queue = createQueue(refresh);
const stats = createStats();
const nothingOpen = el('p', 'hint nothing-open', 'Choose a conversation.');
let open: ReturnType<typeof createConversation> | undefined;
let period: string | null = null;

let timer: ReturnType<typeof setTimeout> | undefined;
let refreshing = Promise.resolve();
let isQueued = false;

/** One refresh at a time, so that an older answer never replaces a newer one. */
function refresh(): void {
  if (isQueued) return;
  isQueued = true;
  refreshing = refreshing.then(async () => {
    isQueued = false;
    clearTimeout(timer);
    try {
      await (period ? stats.refresh(period) : Promise.all([queue.refresh(open?.id), open?.refresh()]));
      byId('trouble').textContent = '';
    } catch (error) {
      byId('trouble').textContent = error instanceof Problem ? error.message : 'No connection. Trying again…';
    }
    timer = setTimeout(refresh, period ? REFRESH_MS.stats : REFRESH_MS.conversations);
  });
}

function route(): void {
  const address = new URLSearchParams(location.hash.slice(1));
  const id = address.get('conversation');
  period = address.get('stats');
  byId('to-stats').ariaCurrent = String(Boolean(period));
  byId('to-conversations').ariaCurrent = String(!period);
  open = id ? createConversation(id, refresh) : undefined;
  const shown = open?.element ?? nothingOpen;
  if (period) fill(main, stats.element);
  // The list stays in place, and so keeps its scroll position.
  else if (queue.element.isConnected) main.lastElementChild?.replaceWith(shown);
  else fill(main, queue.element, shown);
  open?.focus();
  refresh();
}

byId('sign-out').addEventListener('click', () => {
  signOut();
  location.reload();
});
addEventListener('hashchange', route);
addEventListener('focus', refresh);
route();
