type Child = Node | string | false | undefined;

/** Makes an element. A string among its children is always text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(content: Child, onClick: () => void, className = '') {
  const element = el('button', className, content);
  element.type = 'button';
  // The second click of a double click may land on a button that has just taken the place of the first.
  element.addEventListener('click', ({ detail }) => detail < 2 && onClick());
  return element;
}

/**
 * Enter sends the form, and Shift+Enter begins a new line. An Enter that ends a character's
 * composition does neither.
 */
export function submitOnEnter(box: HTMLTextAreaElement): void {
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form?.requestSubmit();
  });
}

const ICONS = {
  chat: 'M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z',
  close: 'M6 6l12 12M18 6L6 18',
  send: 'M12 19V5M6 11l6-6 6 6',
  attach: 'M17 7v9a5 5 0 0 1-10 0V6.5a3.25 3.25 0 0 1 6.5 0V16a1.5 1.5 0 0 1-3 0V8',
};

export function icon(name: keyof typeof ICONS) {
  const make = (tag: string) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const svg = make('svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.ariaHidden = 'true';
  svg.appendChild(make('path')).setAttribute('d', ICONS[name]);
  return svg;
}

/** Runs `draw` only when its inputs differ from last time. Drawing again would drop a selection, or a button's focus. */
export function whenChanged() {
  let drawn: string | undefined;
  return (inputs: unknown, draw: () => void) => {
    const wanted = JSON.stringify(inputs);
    if (wanted !== drawn) draw();
    drawn = wanted;
  };
}

export const byId = <Found extends HTMLElement>(id: string) => document.getElementById(id) as Found;

/** `randomUUID` is missing on plain HTTP, which is how a phone reaches a laptop. */
export const newId = () => [...crypto.getRandomValues(new BigUint64Array(2))].map((part) => part.toString(36)).join('');
