// Keeps the end of the conversation in view as text streams in or a keyboard opens, unless the reader has scrolled up.
import { byId } from './dom.js';

const AT_END_WITHIN_PIXELS = 40;

const scroller = byId('scroller');
let following = true;
let lastTop = 0;

export function scrollToEnd(): void {
  following = true;
  scroller.scrollTop = scroller.scrollHeight;
}

export function followEnd(): void {
  scroller.addEventListener('scroll', () => {
    const { scrollHeight, scrollTop, clientHeight } = scroller;
    const atEnd = scrollHeight - scrollTop - clientHeight < AT_END_WITHIN_PIXELS;
    following = atEnd || (following && scrollTop >= lastTop);
    lastTop = scrollTop;
  });
  const sizes = new ResizeObserver(() => following && scrollToEnd());
  for (const element of [scroller, ...scroller.children]) sizes.observe(element);
}
