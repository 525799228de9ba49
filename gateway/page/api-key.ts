import { tabStorage } from './widget/storage.js';

const stored = tabStorage<string>('key');

/** A key that the gateway accepts, asked for until it is right. Any will do if the gateway has none. */
export async function apiKey(dialog: HTMLDialogElement): Promise<string> {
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
