import DOMPurify from 'dompurify';
import { Marked } from 'marked';
import { el } from './dom.js';

const marked = new Marked({
  breaks: true,
  // With no tokenizer for HTML, markup stays the text that it was.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    // Loading an image would send its address, and whatever a model put in it, to another site.
    image({ href, text }) {
      const link = el('a', '', text || href);
      link.setAttribute('href', href);
      return link.outerHTML;
    },
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
});

const ALLOWED = {
  ALLOWED_TAGS:
    'p br hr h1 h2 h3 h4 h5 h6 strong em del a code pre blockquote ul ol li table thead tbody tr th td'.split(' '),
  ALLOWED_ATTR: ['href', 'start', 'align'],
  ADD_URI_SAFE_ATTR: ['start', 'align'],
  ALLOWED_URI_REGEXP: /^(?:https?|mailto|tel):/i,
};

export function renderMarkdown(text: string): DocumentFragment {
  const html = marked.parse(text, { async: false });
  const fragment = DOMPurify.sanitize(html, { ...ALLOWED, RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment();
  for (const link of fragment.querySelectorAll<HTMLAnchorElement>('a[href]')) {
    Object.assign(link, { target: '_blank', rel: 'noreferrer', title: link.href });
  }
  return fragment;
}
