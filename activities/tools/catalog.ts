// Opens every source, names its operations, applies the overrides, and adds Errand's own tools.
import type { Config } from '../../protocol/config/index.js';
import type { Catalog, Tool } from '../../protocol/tool.js';
import { UsageError } from '../../support/errors.js';
import { own } from '../../support/json.js';
import { noSuch } from '../../support/nearest.js';
import { createShare } from '../../support/share.js';
import { buildTool, type Listing } from './build-tool.js';
import { withWireNames } from './names.js';
import { type OpenSource, openSource } from './sources/index.js';

/** `builtinsFor` gives Errand's own tools, once the team's are known. Catalogs of one `share` must be closed together. */
export async function loadCatalog(
  config: Config,
  builtinsFor: (tools: readonly Tool[]) => Tool[] = () => [],
  share = createShare(),
): Promise<Catalog> {
  const opening = config.tools.map((source) => openSource(source, config.dir, share));
  const close = async () => void (await Promise.allSettled(opening.map(async (source) => (await source).close?.())));
  try {
    const listings = listingsOf(await Promise.all(opening), config.overrides);
    const allowed = listings.filter(({ override }) => !override.deny);
    const tools = await Promise.all(allowed.map((listing) => buildTool(config, listing)));

    const teamNames = listings.map(({ name }) => name);
    const ownTools = withWireNames(builtinsFor(tools), ({ name }) => name, teamNames).map(([name, tool]) =>
      name === tool.name ? tool : { ...tool, name },
    );
    const byName = new Map([...tools, ...ownTools].map((tool) => [tool.name, tool]));
    const boundPaths = new Map(
      tools.flatMap(({ settings }) => Object.values(settings.bind)).map((path) => [path.join('.'), path]),
    );
    return {
      tools,
      builtins: ownTools,
      find: (name) => byName.get(name),
      boundPaths: [...boundPaths.values()],
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

function listingsOf(sources: OpenSource[], overrides: Config['overrides']): Listing[] {
  const found = sources.flatMap((source) =>
    source.operations.map((operation) => ({ source, operation, given: (source.config.prefix ?? '') + operation.name })),
  );
  const named = withWireNames(found, ({ given }) => given);
  const names = new Set(named.map(([name]) => name));
  const spellings = new Set([...names, ...found.map(({ given }) => given)]);
  const stray = Object.keys(overrides).find((key) => !spellings.has(key));
  if (stray !== undefined) throw new UsageError(`Override "${stray}" matches no tool. ${noSuch(stray, [...names])}`);

  return named.map(([name, { source, operation, given }]) => {
    // An override may use the source's own spelling. A tool that lost its name to another shares only what restricts.
    const namesake = own(overrides, given);
    const inherited = names.has(given) ? { deny: namesake?.deny } : namesake;
    return { name, source, operation, override: own(overrides, name) ?? inherited ?? {} };
  });
}
