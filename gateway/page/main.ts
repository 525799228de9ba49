// The developer's page: the widget as customers get it, beside a panel that shows what lies behind it.

import { workflowIdOf } from '../../protocol/names.js';
import { byId, newId } from './dom.js';
import { drawPanel } from './panel.js';
import { temporalLink } from './temporal-link.js';
import type { View } from './widget/chat.js';
import type { ErrandChat } from './widget/element.js';
import { tabStorage } from './widget/storage.js';

// The address names the conversation, so a reload or a bookmark resumes it.
const address = new URLSearchParams(location.hash.slice(1));
const conversationId = address.get('conversation') || newId();
const userId = address.get('user') || undefined;
address.set('conversation', conversationId);
history.replaceState(null, '', `#${address}`);
addEventListener('hashchange', () => location.reload());

// The key stands in for a session, since a session would be shown no reasoning and no usage.
const chat = document.createElement('errand-chat') as ErrandChat;
chat.getSession = async () => ({ token: await apiKey(byId('key-dialog')), conversationId, userId });
chat.toggleAttribute('inline');
chat.addEventListener('errand-change', (event) => drawPanel(byId('facts'), (event as CustomEvent<View>).detail));
byId('main').append(chat);
chat.focus();

/** On a narrow screen the panel takes the conversation's place. */
function showPanel(shown: boolean): void {
  byId('toggle-panel').ariaExpanded = String(shown);
}

byId('conversation-id').textContent = conversationId;
byId('conversation-id').before(temporalLink(workflowIdOf(conversationId)));
byId('toggle-panel').addEventListener('click', () => showPanel(byId('toggle-panel').ariaExpanded !== 'true'));
addEventListener('keydown', ({ key }) => key === 'Escape' && showPanel(false));
byId('new-chat').addEventListener('click', () => {
  address.delete('conversation');
  location.hash = String(address);
});

/** A key that the gateway accepts, asked for until it is right. Any will do if the gateway has none. */
async function apiKey(dialog: HTMLDialogElement): Promise<string> {
  const stored = tabStorage<string>('key');
  const input = dialog.querySelector('input') as HTMLInputElement;
  const refused = dialog.querySelector('[role=alert]') as HTMLElement;
  for (;;) {
    const key = stored.get() || 'none';
    const { status } = await fetch('v1/models', { headers: { authorization: `Bearer ${key}` } });
    if (status !== 401) return key;
    refused.hidden = !stored.get();
    dialog.showModal();
    await new Promise((closed) => dialog.addEventListener('close', closed, { once: true }));
    stored.set(input.validity.valid ? input.value.trim() : '');
    input.value = '';
  }
}
