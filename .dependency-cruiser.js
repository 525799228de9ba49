// The import rules of docs/architecture.md. `npm run lint` checks them, for types as well as values.

/** What each top folder may import besides `protocol`. `cli` and `index.ts` may import anything. */
const FOLDERS = {
  protocol: [],
  workflows: [],
  support: [],
  store: ['support'],
  client: ['support', 'store'],
  gateway: ['support', 'client'],
  activities: ['support', 'store'],
  workers: ['support', 'store', 'client', 'activities', 'workflows'],
  replay: ['support', 'store', 'client', 'activities', 'workers'],
};

/** Folders of `activities/`, from the top. Each imports only from later lines. */
const ACTIVITIES = [
  ['steps'],
  ['calls', 'proposers', 'private'],
  ['prompt'],
  ['tools', 'models', 'checks'],
  ['language'],
];
const LANGUAGE = [['wording', 'search'], ['values'], ['schema', 'phrases']];

const anyOf = (names) => `(${names.join('|')})`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

const layers = (root, lines) =>
  lines.flatMap((line, at) =>
    line.map((folder) =>
      rule(
        'upward-import',
        { path: `^${root}/${folder}/` },
        { path: `^${root}/${anyOf(lines.slice(0, at + 1).flat())}/`, pathNot: `^${root}/${folder}/` },
      ),
    ),
  );

export default {
  forbidden: [
    ...Object.entries(FOLDERS).map(([folder, allowed]) =>
      rule(
        'upward-import',
        { path: `^${folder}/` },
        {
          path: `^${anyOf([...Object.keys(FOLDERS), 'cli'])}/`,
          pathNot: `^${anyOf([folder, 'protocol', ...allowed])}/`,
        },
      ),
    ),
    ...layers('activities', ACTIVITIES),
    ...layers('activities/language', LANGUAGE),
    rule('cycle', {}, { circular: true }),
    rule('only-steps-know-temporal', { path: '^activities/(?!steps/)' }, { path: '@temporalio/' }),
    rule('worker-is-heavy', { pathNot: '^(workers|replay|cli)/' }, { path: '@temporalio/worker' }),
    // Workflow code is deterministic, and every workflow would pay to load zod.
    rule('workflow-sandbox', { path: '^workflows/' }, { dependencyTypes: ['core'] }),
    rule('workflow-sandbox', { path: '^workflows/' }, { path: '(^|/)zod(/|$)' }),
  ],
  options: { parser: 'swc', doNotFollow: { path: 'node_modules' } },
};
