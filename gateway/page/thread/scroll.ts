const AT_END_WITHIN_PIXELS = 40;

/**
 * Keeps the end of `scroller` in view as text streams in or a keyboard opens, unless the reader has scrolled up.
 * Gives a function that goes back to the end.
 */
export function followEnd(scroller: HTMLElement): () => void {
  let following = true;
  let lastTop = 0;

  function scrollToEnd() {
    following = true;
    scroller.scrollTop = scroller.scrollHeight;
  }

  scroller.addEventListener('scroll', () => {
    const { scrollHeight, scrollTop, clientHeight } = scroller;
    const atEnd = scrollHeight - scrollTop - clientHeight < AT_END_WITHIN_PIXELS;
    following = atEnd || (following && scrollTop >= lastTop);
    lastTop = scrollTop;
  });
  const sizes = new ResizeObserver(() => following && scrollToEnd());
  for (const element of [scroller, ...scroller.children]) sizes.observe(element);
  return scrollToEnd;
}
