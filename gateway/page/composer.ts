// The box in which the user writes, and the files that go with the next message.
import { MAX_UPLOAD_BYTES } from '../../protocol/names.js';
import { button, byId } from './dom.js';

export interface Draft {
  text: string;
  attachments?: { name: string; data: string }[];
}

const draft = byId<HTMLTextAreaElement>('draft');
const form = byId<HTMLFormElement>('composer');
const picker = byId<HTMLInputElement>('picker');
let files: NonNullable<Draft['attachments']> = [];

export function startComposer(say: (draft: Draft) => void): void {
  let reading = Promise.resolve();
  const attach = (chosen: File[]) => {
    reading = reading.then(() => addFiles(chosen));
  };

  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const text = draft.value.trim();
    draft.value = '';
    draft.focus();
    await reading;
    if (files.length > 0) say({ text, attachments: files });
    else if (text) say({ text });
    showFiles([]);
  });
  draft.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  byId('attach').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    attach([...(picker.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    picker.value = '';
    focusComposer();
  });
  focusComposer();
}

/** Not on a touch screen, where it would raise the keyboard over the conversation. */
export function focusComposer(): void {
  if (!matchMedia('(pointer: coarse)').matches) draft.focus();
}

export function restoreDraft({ text, attachments = [] }: Draft): void {
  draft.value = [text, draft.value].filter(Boolean).join('\n');
  showFiles([...attachments, ...files]);
}

async function addFiles(chosen: File[]): Promise<void> {
  for (const file of chosen) {
    const fault = file.size > MAX_UPLOAD_BYTES ? `is over ${MAX_UPLOAD_BYTES / 2 ** 20} MiB` : undefined;
    const data = fault ? undefined : await dataUrlOf(file);
    if (data) showFiles([...files, { name: file.name, data }]);
    else alert(`${file.name} ${fault ?? 'cannot be read'}, so it was not attached.`);
  }
}

function dataUrlOf(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener('loadend', () => resolve(reader.result?.toString()));
    reader.readAsDataURL(file);
  });
}

function showFiles(shown: typeof files): void {
  files = shown;
  const chips = files.map((file) => {
    const remove = () => showFiles(files.filter((other) => other !== file));
    return Object.assign(button(`${file.name} ×`, remove), { type: 'button', ariaLabel: `Remove ${file.name}` });
  });
  byId('files').replaceChildren(...chips);
}
