type Child = Node | string | false | undefined;

/** Makes an element. A string among its children is always text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(label: string, onClick: () => void, className = '') {
  const element = el('button', className, label);
  element.addEventListener('click', onClick);
  return element;
}

/** An element of index.html. */
export const byId = <Element extends HTMLElement>(id: string) => document.getElementById(id) as Element;
