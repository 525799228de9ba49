// The box in which the user writes, and the files that go with the next message.
import { MAX_UPLOAD_BYTES } from '../../../protocol/names.js';
import { button, el, fill, icon, submitOnEnter } from '../dom.js';
import { type Labels, labelsIn, withValues } from '../labels.js';

const MAX_FILES = 20;

export interface Draft {
  text: string;
  attachments?: { name: string; data: string }[];
}

export function createComposer(say: (draft: Draft) => void) {
  let { labels, language } = labelsIn('en');
  let files: NonNullable<Draft['attachments']> = [];
  let reading = Promise.resolve();

  const box = Object.assign(el('textarea', ''), { rows: 1, enterKeyHint: 'send', dir: 'auto' });
  const picker = Object.assign(el('input', ''), { type: 'file', multiple: true, hidden: true });
  const attach = button(icon('attach'), () => picker.click(), 'icon');
  const send = el('button', 'icon primary', icon('send'));
  const chips = el('div', 'files');
  const warning = Object.assign(el('div', 'warning'), { role: 'alert' });
  const element = el('form', 'composer', warning, chips, box, picker, attach, send);

  element.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (send.disabled) return;
    const text = box.value.trim();
    box.value = '';
    box.focus();
    await reading;
    if (files.length > 0) say({ text, attachments: files });
    else if (text) say({ text });
    fill(warning);
    showFiles([]);
  });
  submitOnEnter(box);
  picker.addEventListener('change', () => {
    const chosen = [...(picker.files ?? [])];
    fill(warning);
    reading = reading.then(() => addFiles(chosen));
    // Otherwise choosing the same file again would be no change.
    picker.value = '';
    focus();
  });

  async function addFiles(chosen: File[]): Promise<void> {
    for (const file of chosen) {
      const held = files.reduce((bytes, { data }) => bytes + ((data.length - data.indexOf(',') - 1) * 3) / 4, 0);
      const fits = files.length < MAX_FILES && held + file.size <= MAX_UPLOAD_BYTES;
      const data = fits ? await dataUrlOf(file) : undefined;
      if (data) showFiles([...files, { name: file.name, data }]);
      else warn(fits ? labels.unreadable : labels.tooLarge, file.name);
    }
  }

  function warn(label: string, name: string) {
    const size = (MAX_UPLOAD_BYTES / 2 ** 20).toLocaleString(language, { style: 'unit', unit: 'megabyte' });
    warning.append(el('p', '', withValues(label, { name, size, count: MAX_FILES })));
  }

  function showFiles(shown: typeof files): void {
    files = shown;
    const chip = (file: (typeof files)[number]) => {
      const remove = button(`${file.name} ×`, () => showFiles(files.filter((other) => other !== file)));
      return Object.assign(remove, { ariaLabel: withValues(labels.remove, { name: file.name }) });
    };
    fill(chips, ...files.map(chip));
  }

  /** Not on a touch screen, where it would raise the keyboard over the conversation. */
  function focus(): void {
    if (!matchMedia('(pointer: coarse)').matches) box.focus({ preventScroll: true });
  }

  return {
    element,
    focus,
    restore({ text, attachments = [] }: Draft): void {
      box.value = [text, box.value].filter(Boolean).join('\n');
      showFiles([...attachments, ...files]);
    },
    draw(view: { labels: Labels; language: string; disabled: boolean }): void {
      ({ labels, language } = view);
      Object.assign(box, { ariaLabel: labels.message, placeholder: labels.placeholder });
      Object.assign(attach, { ariaLabel: labels.attach, title: labels.attach });
      Object.assign(send, { ariaLabel: labels.send, title: labels.send, disabled: view.disabled });
    },
  };
}

function dataUrlOf(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener('loadend', () => resolve(reader.result?.toString()));
    reader.readAsDataURL(file);
  });
}
