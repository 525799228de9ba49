// The list of conversations: what needs a person, the latest, or one user's.
import type { ListedConversation } from '../../../protocol/staff.js';
import { button, el, fill, whenChanged } from '../dom.js';
import { conversations, type Query } from './api.js';
import { ageOf, badgesOf } from './words.js';

const QUEUE = { attention: 'true' };

export function createQueue(onChange: () => void) {
  let query: Query = QUEUE;
  let pages = 1;
  const ifChanged = whenChanged();

  const search = Object.assign(el('input', ''), {
    type: 'search',
    placeholder: 'User id',
    ariaLabel: 'Search by user or conversation id',
    maxLength: 200,
  });
  const form = Object.assign(el('form', '', search, el('button', '', 'Search')), { role: 'search' });
  const [needing, latest] = [button('Needs a person', () => show(QUEUE)), button('Latest', () => show({}))];
  const [list, empty] = [el('ul', 'rows'), el('p', 'hint')];
  const more = button('Show more', () => show(query, pages + 1));
  const element = el('section', 'queue', form, el('div', 'tabs', needing, latest), list, empty, more);
  element.ariaLabel = 'Conversations';
  more.hidden = true;

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    show(search.value.trim() ? { user: search.value.trim() } : QUEUE);
  });

  function show(wanted: Query, count = 1) {
    [query, pages] = [wanted, count];
    if (!query.user) search.value = '';
    onChange();
  }

  async function refresh(openId: string | undefined) {
    const asked = query;
    const found = await conversations({ ...asked, limit: '50' }, pages);
    if (asked.user && found.items.length === 0) found.items = (await conversations({ id: asked.user })).items;
    if (asked !== query) return;

    const isQueue = query === QUEUE;
    if (isQueue)
      document.title = `${found.items.length > 0 ? `(${found.items.length}${found.more ? '+' : ''}) ` : ''}Errand desk`;
    needing.ariaPressed = String(isQueue);
    latest.ariaPressed = String(!isQueue && !query.user);
    more.hidden = !found.more;
    empty.hidden = found.items.length > 0;
    empty.textContent = isQueue ? 'Nothing needs a person.' : 'No conversation was found.';

    const rows = found.items.map((row) => rowOf(row, isQueue, row.id === openId));
    ifChanged(
      rows.map(({ outerHTML }) => outerHTML),
      () => {
        const focused = list.querySelector<HTMLAnchorElement>('a:focus')?.href;
        fill(list, ...rows);
        [...list.querySelectorAll('a')].find(({ href }) => href === focused)?.focus();
      },
    );
  }

  return { element, refresh };
}

function rowOf(row: ListedConversation, isQueue: boolean, isOpen: boolean) {
  const about = row.summary ?? (row.approvals.join(', ') || row.pushError);
  const link = el(
    'a',
    '',
    el('bdi', 'name', row.owner ?? row.id),
    el('span', 'age', ageOf((isQueue && row.attentionSince) || row.updatedAt)),
    el('span', 'badges', ...badgesOf(row), row.assistant && el('span', 'badge', row.assistant)),
    el('span', 'about', about ?? `${row.turns} ${row.turns === 1 ? 'turn' : 'turns'}`),
  );
  link.href = `#${new URLSearchParams({ conversation: row.id })}`;
  if (isOpen) link.ariaCurrent = 'true';
  return el('li', '', link);
}
