import { byId } from './dom.js';

const STORED_AS = 'errand:key';
let asking: Promise<void> | undefined;

export const apiKey = () => sessionStorage.getItem(STORED_AS);

/** Resolves once a key has been entered. Requests that are refused together share one dialog. */
export function askForKey(): Promise<void> {
  asking ??= ask().finally(() => {
    asking = undefined;
  });
  return asking;
}

async function ask(): Promise<void> {
  const dialog = byId<HTMLDialogElement>('key-dialog');
  const input = byId<HTMLInputElement>('key');
  byId('key-refused').hidden = !apiKey();
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener('close', closed, { once: true }));
  sessionStorage.setItem(STORED_AS, input.validity.valid ? input.value.trim() : '');
  input.value = '';
}
