export const STYLE = `
:root {
  color-scheme: light dark;
  --surface: light-dark(#ffffff, #1d2120);
  --line: light-dark(#e2dfd6, #313735);
  --muted: light-dark(#5f6864, #9ba5a1);
  --good: light-dark(#14705c, #5ecfb1);
  --good-wash: light-dark(#e0efe9, #1e3630);
  --bad: light-dark(#ad2e24, #ff9c91);
  --bad-wash: light-dark(#fbe9e6, #3b211f);
  --note-wash: light-dark(#fcefd4, #3a2e17);
  background: light-dark(#fbfaf7, #141716);
  color: light-dark(#1d2321, #e9ecea);
  font: 15px / 1.5 -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  overflow-wrap: anywhere;
}
* { box-sizing: border-box; margin: 0; }
main { max-width: 76rem; margin: auto; padding: 2rem 1.25rem; }
a { color: inherit; text-underline-offset: 0.2em; }
h1 { margin: 0.4rem 0 1rem; font-size: 1.6rem; }
h2 { margin-bottom: 0.5rem; font-size: 1rem; }
h2.kind { margin: 2rem 0 0.6rem; font-size: 1.2rem; }
h2.kind::first-letter { text-transform: uppercase; }
h3 { margin-bottom: 0.5rem; font-size: 1rem; }
.muted, .legend, .heads, .head, dt { color: var(--muted); font-size: 0.87rem; font-weight: normal; }
.note { margin-top: 0.5rem; padding: 0.35rem 0.7rem; border-radius: 0.4rem; background: var(--note-wash); font-size: 0.9rem; }
.tag { padding: 0.15em 0.6em; border-radius: 1em; font-size: 0.75em; vertical-align: 0.1em; white-space: nowrap; }
.good { background: var(--good-wash); color: var(--good); }
.bad { background: var(--bad-wash); color: var(--bad); }
.mild { background: var(--note-wash); }
.card { padding: 0.8rem 1.1rem; border: 1px solid var(--line); border-radius: 0.7rem; background: var(--surface); }

.same, .replayed { color: var(--good); }
.different { color: light-dark(#d1584c, #ff9c91); }
.reworded { color: light-dark(#c58a1b, #e8bd68); }
.unfinished, .recorded { color: light-dark(#b3b8b2, #626b67); }
.share { display: flex; gap: 2px; height: 14px; margin-bottom: 1rem; }
.share i, .legend i { min-width: 4px; border-radius: 3px; background: currentColor; }
.legend i { display: inline-block; width: 10px; height: 10px; }
.legend i + i { margin-left: 0.6rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 1rem; margin-top: 1.25rem; }
table { width: 100%; border-spacing: 0 0.4rem; font-size: 0.87rem; font-variant-numeric: tabular-nums; }
th { width: 1%; padding-right: 0.8rem; font-weight: normal; text-align: left; white-space: nowrap; }
.bar { display: flex; align-items: center; gap: 0.4rem; line-height: 1.25; white-space: nowrap; }
svg { flex: none; fill: currentColor; }

details { margin-bottom: 0.5rem; }
summary { overflow: hidden; cursor: pointer; text-overflow: ellipsis; white-space: nowrap; }
summary > * { margin-left: 0.4rem; }
article { padding: 0.7rem 0.8rem; border-top: 1px solid var(--line); }
article:not(.differs) { padding-block: 0.4rem 0.2rem; color: var(--muted); font-size: 0.9rem; }
article:not(.differs) h3 { margin: 0; font-size: inherit; }
.differs { box-shadow: inset 3px 0 var(--bad); }
.tolerated { box-shadow: inset 3px 0 light-dark(#c58a1b, #e8bd68); }
.head { display: none; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 1.5rem; }
.heads { padding: 0.6rem 0.8rem 0.3rem; }
.said { white-space: pre-wrap; }
dl { display: grid; grid-template-columns: max-content 1fr; align-items: baseline; gap: 0.15rem 0.5rem; margin-top: 0.3rem; }
dd { justify-self: start; padding: 0.1rem 0.35rem; border-radius: 0.3rem; font: 0.82rem / 1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
.changed { background: var(--bad-wash); }
.sides > :first-child .changed { background: var(--good-wash); }

@media (max-width: 44rem) {
  main { padding-inline: 0.6rem; }
  details.card { padding-inline: 0.5rem; }
  .sides, dl { grid-template-columns: 1fr; }
  .sides { gap: 0.6rem; }
  .heads { display: none; }
  .head { display: block; font-weight: bold; }
}
`;
