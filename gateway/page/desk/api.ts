// The gateway's public routes, under the staff member's token.
import type { ListedConversation } from '../../../protocol/staff.js';
import { problemIn } from '../widget/api.js';
import { signedIn, signOut } from './session.js';

export type Query = Record<string, string>;

export const pathOf = (id: string) => `conversations/${encodeURIComponent(id)}`;

/** An expired token brings up the sign-in, and the request is then made again. */
async function request<Body>(path: string, init?: RequestInit): Promise<Body> {
  const { token } = await signedIn();
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(`v1/${path}`, { ...init, headers });
  if (response.ok) return response.json();
  if (response.status !== 401) throw await problemIn(response);
  signOut(token);
  return request(path, init);
}

export const get = <Body>(path: string, query: Query) => request<Body>(`${path}?${new URLSearchParams(query)}`);

export const post = <Body>(path: string, body: object) =>
  request<Body>(path, { method: 'POST', body: JSON.stringify(body) });

/** The items under `key` of up to `pages` pages. */
export async function getPages<Item>(path: string, key: string, query: Query, pages = Infinity) {
  const items: Item[] = [];
  for (let after = '', read = 1; ; read++) {
    const page = await get<Record<string, Item[]> & { next?: string }>(path, { ...query, ...(after && { after }) });
    items.push(...(page[key] ?? []));
    if (!page.next || read >= pages) return { items, more: Boolean(page.next) };
    after = page.next;
  }
}

export const conversations = (query: Query, pages = 1) =>
  getPages<ListedConversation>('conversations', 'conversations', query, pages);
