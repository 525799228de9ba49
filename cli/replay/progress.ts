const BAR_WIDTH = 24;
const REDRAW_MS = 100;

/** A bar on standard error, if that is a terminal. */
export function showProgress(total: number, before: number, out = process.stderr) {
  const began = Date.now();
  let [done, differing, drawnAt] = [before, 0, 0];
  const show = (text: string) => void (out.isTTY && out.write(`\r${text.slice(0, (out.columns || 80) - 1)}\x1b[K`));

  function draw() {
    drawnAt = Date.now();
    const bar = '█'.repeat(Math.floor((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    const seconds = Math.ceil(((drawnAt - began) / (done - before) / 1000) * (total - done));
    const left = done > before ? `, ${seconds > 90 ? `${Math.round(seconds / 60)} min` : `${seconds} s`} left` : '';
    show(`${bar} ${done} of ${total}, ${differing} differ${left}`);
  }

  draw();
  return {
    advance(differs: boolean) {
      done++;
      if (differs) differing++;
      if (Date.now() - drawnAt >= REDRAW_MS) draw();
    },
    clear: () => show(''),
  };
}
