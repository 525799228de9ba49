// Configuration in, activities out: the one place where the seams are filled.

import { loadPolicy } from '../activities/calls/policy/index.js';
import { createChecks } from '../activities/checks/index.js';
import { createWording } from '../activities/language/wording/index.js';
import { checkModels } from '../activities/models/check-models.js';
import { createPrivacy, marksSource, withUnmarkedMemory } from '../activities/private/index.js';
import { loadKnowledge } from '../activities/prompt/knowledge/index.js';
import { shortlistOf } from '../activities/prompt/shortlist.js';
import type { PromptSource } from '../activities/prompt/source.js';
import { loadSources } from '../activities/prompt/sources.js';
import { withChosenTool } from '../activities/proposers/chosen-tool.js';
import { customProposer } from '../activities/proposers/custom.js';
import { modelProposer } from '../activities/proposers/model/index.js';
import { rulesProposer } from '../activities/proposers/offline/index.js';
import { plainProposer } from '../activities/proposers/plain.js';
import { firstOf, type Proposer } from '../activities/proposers/proposer.js';
import { whenNoToolServes } from '../activities/proposers/unserved.js';
import type { Services } from '../activities/services.js';
import { asActivity } from '../activities/steps/activity.js';
import { createAdmit } from '../activities/steps/admit/index.js';
import { createCommit } from '../activities/steps/commit/index.js';
import { createExecute } from '../activities/steps/execute.js';
import { createPace } from '../activities/steps/pace.js';
import { createPropose } from '../activities/steps/propose/index.js';
import { type AssistantSteps, routeSteps } from '../activities/steps/route.js';
import { loadCatalog } from '../activities/tools/catalog.js';
import { ownTools } from '../activities/tools/own-tools.js';
import { readResultTool } from '../activities/tools/view.js';
import type { Checks } from '../protocol/checks.js';
import { configsOf, faultOf } from '../protocol/config/assistants.js';
import type { Config } from '../protocol/config/index.js';
import type { Policy } from '../protocol/policy.js';
import type { Activities } from '../protocol/steps.js';
import type { Catalog } from '../protocol/tool.js';
import type { Store } from '../store/store.js';
import { UsageError } from '../support/errors.js';
import { createShare, type Share } from '../support/share.js';

export interface Assembly {
  config: Config;
  store: Store;
  /** Whether the namespace has Errand's search attributes. */
  searchable: Promise<boolean>;
  world?: World;
}

/** Where a worker meets the world outside. A replay stands its recordings in for each. */
export interface World {
  clock(): number;
  config(live: Config): Config;
  catalog(live: Catalog): Catalog;
  checks(live: Checks): Checks;
  /** `live` asks the team's own proposer, then the model. */
  model(services: Services & { sources: PromptSource[] }, live: Proposer): Proposer;
  policy(live: Policy): Policy;
  steps(live: Activities): Activities;
  /** Only where marks have no values: whether the recorded turn had to ask for this parameter. */
  wasAskedFor?(path: string): boolean;
}

const REAL: World = {
  clock: Date.now,
  config: (live) => live,
  catalog: (live) => live,
  checks: (live) => live,
  model: (_, live) => live,
  policy: (live) => live,
  steps: (live) => live,
};

export async function createActivities({ config, store, searchable, world = REAL }: Assembly) {
  const share = createShare();
  const loading = configsOf(config).map((own) =>
    loadAssistant({ config: world.config(own), store: store.scopedTo(own.assistant), searchable, world }, share).catch(
      (cause: unknown) => {
        throw cause instanceof UsageError ? new UsageError(faultOf(own, cause.message), { cause }) : cause;
      },
    ),
  );
  const loaded = await Promise.allSettled(loading);
  const assistants = loaded.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
  const close = async () => void (await Promise.all(assistants.map(({ catalog }) => catalog.close())));
  // The first in order, so that a fault which every assistant inherits is reported as the top level's.
  const failed = loaded.find((each) => each.status === 'rejected');
  if (failed) {
    await close();
    throw failed.reason;
  }

  const steps = world.steps(routeSteps(store, new Map(assistants.map(({ name, steps }) => [name, steps]))));
  const activities: Activities = {
    admit: asActivity(steps.admit),
    propose: asActivity(steps.propose),
    execute: asActivity(steps.execute),
    commit: asActivity(steps.commit),
    refuse: asActivity(steps.refuse),
    answer: asActivity(steps.answer),
  };
  return { activities, catalogs: new Map(assistants.map(({ name, catalog }) => [name, catalog])), close };
}

/** All that one assistant works with is made here, for it alone. Only what goes through `share` can serve another. */
async function loadAssistant({ config, store, searchable, world }: Required<Assembly>, share: Share) {
  const [knowledge, others] = await Promise.all([
    share(['knowledge', config.knowledge], () => loadKnowledge(config)),
    loadSources({ config, store: withUnmarkedMemory(store, config) }, share),
  ]);
  const sources = [...marksSource(config), ...others, ...(knowledge ? [knowledge] : [])];
  const builtins = [
    ...ownTools({ config, store }),
    readResultTool(store),
    ...sources.flatMap(({ tools }) => tools ?? []),
  ];
  const loaded = await loadCatalog(
    config,
    (tools) => builtins.concat(shortlistOf(config, tools).searchTool ?? []),
    share,
  );

  try {
    const { privacy, guarded } = createPrivacy({ config, store, catalog: loaded, wasAskedFor: world.wasAskedFor });
    const catalog = world.catalog(guarded.catalog);
    const services = { config, store, catalog, privacy, checks: world.checks(createChecks(config, checkModels)) };
    const wording = createWording({
      ...services,
      standing: () => sources.map((source) => source.standing?.() ?? '').join(''),
    });
    const model = firstOf(customProposer(services), modelProposer({ ...services, sources }));
    const understand = firstOf(world.model({ ...services, sources }, model), rulesProposer(services));
    const proposer = firstOf(
      plainProposer(services),
      withChosenTool(services, whenNoToolServes({ ...services, knowledge }, understand)),
    );
    const { maxTurns, maxSteps, maxCalls, taskTtl, approvalTtl, closeAfter } = config.limits;
    const limits = {
      maxTurns,
      maxSteps,
      maxCalls,
      taskTtl,
      approvalTtl,
      closeAfter,
      retention: config.retention,
      searchable: await searchable,
    };

    const pace = createPace({ hasModel: Boolean(config.model ?? config.proposer) });
    const forSteps = {
      ...services,
      wording,
      pace,
      policy: world.policy(guarded.policy(await loadPolicy(config, catalog))),
    };

    const steps: AssistantSteps = {
      admit: guarded.admit(createAdmit({ ...forSteps, limits, clock: world.clock })),
      propose: createPropose({ ...forSteps, proposer }),
      execute: createExecute(forSteps),
      commit: createCommit(forSteps),
    };
    return { name: config.assistant, steps, catalog };
  } catch (error) {
    await loaded.close();
    throw error;
  }
}
