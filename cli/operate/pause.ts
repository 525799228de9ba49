// Pauses are kept in the store, so they hold on every worker and outlast restarts.
import { TOP_LEVEL } from '../../protocol/assistant.js';
import { assistantNames } from '../../protocol/config/assistants.js';
import { UsageError } from '../../support/errors.js';
import { nearest } from '../../support/nearest.js';
import { createShare } from '../../support/share.js';
import { configFor } from '../assistant.js';
import type { Context } from '../context.js';

/** With neither, it is the top level. */
interface Whose {
  assistant?: string;
  all?: true;
}

export async function pause(context: Context, tool: string, whose: Whose): Promise<void> {
  const { assistant, all } = whose;
  const store = await context.existingStore();
  const names = await namesOf(context, whose);
  await checkKnown(context, tool, names);
  for (const name of names) await store.scopedTo(name).pauses.set(tool, true);
  const flag = all ? ' --all' : assistant ? ` --assistant ${assistant}` : '';
  console.log(
    `${tool} is paused${forWhom(whose)} on every worker of this store. To undo it: errand resume ${tool}${flag}`,
  );

  // A tool that has been called can be paused with no configuration at hand, so a failure to load one is no fault.
  const hasOthers = await context.config().then(
    (config) => assistantNames(config).length > 1,
    () => false,
  );
  if (hasOthers && !flag)
    console.error('That is for the top level alone. For other assistants: --assistant NAME, or --all.');
}

export async function resume(context: Context, tool: string, whose: Whose): Promise<void> {
  const store = await context.existingStore();
  const pausedFor = (await store.pauses.ofEveryAssistant()).flatMap((each) =>
    each.tool === tool ? each.assistant : [],
  );
  const names = pausedFor.filter((name) => whose.all || name === (whose.assistant ?? TOP_LEVEL));
  if (pausedFor.length === 0) await checkKnown(context, tool, await namesOf(context, whose));
  for (const name of names) await store.scopedTo(name).pauses.set(tool, false);
  console.log(`${tool} ${names.length > 0 ? 'can be called again' : 'was not paused'}${forWhom(whose)}.`);
  const others = pausedFor.filter((name) => !names.includes(name));
  if (others.length > 0) console.error(`It stays paused for: ${others.join(', ')}.`);
}

const forWhom = ({ assistant, all }: Whose) => (all ? ' for every assistant' : assistant ? ` for ${assistant}` : '');

const namesOf = async (context: Context, { assistant, all }: Whose) =>
  all ? assistantNames(await context.config()) : [assistant ?? TOP_LEVEL];

/** Throws unless one of these assistants has the tool. */
async function checkKnown(context: Context, tool: string, assistants: string[]): Promise<void> {
  // A tool that has been called needs no catalog, whose source may be the very server that is failing.
  const { calls } = await context.existingStore();
  for (const assistant of assistants) if ((await calls.list({ tool, assistant, limit: 1 })).length > 0) return;

  const { loadCatalog } = await import('../../activities/tools/catalog.js');
  const share = createShare();
  const known: string[] = [];
  for (const assistant of assistants) {
    const catalog = await loadCatalog(await configFor(context, assistant), undefined, share);
    context.defer(() => catalog.close());
    if (catalog.find(tool)) return;
    known.push(...catalog.tools.map(({ name }) => name));
  }
  const meant = nearest(tool, known);
  throw new UsageError(
    `There is no tool "${tool}". ${meant ? `Did you mean ${meant}?` : '`errand tools` lists them.'}`,
  );
}
