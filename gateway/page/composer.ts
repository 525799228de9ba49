// The box in which the user writes.
import { byId } from './dom.js';

const draft = byId<HTMLTextAreaElement>('draft');
const form = byId<HTMLFormElement>('composer');

export function startComposer(say: (text: string) => void): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const text = draft.value.trim();
    draft.value = '';
    if (text) say(text);
    draft.focus();
  });
  draft.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  focusComposer();
}

/** Not on a touch screen, where it would raise the keyboard over the conversation. */
export function focusComposer(): void {
  if (!matchMedia('(pointer: coarse)').matches) draft.focus();
}

export function restoreDraft(text: string): void {
  draft.value = [text, draft.value].filter(Boolean).join('\n');
}
