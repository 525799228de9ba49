// Several assistants in one configuration. Each of an assistant's keys replaces the top-level one of its name.
import { TOP_LEVEL } from '../assistant.js';
import type { Config } from './index.js';

/** The top level first. */
export const assistantNames = ({ assistants }: Config) => [TOP_LEVEL, ...Object.keys(assistants)];

export const hasAssistant = ({ assistants }: Config, name: string) =>
  name === TOP_LEVEL || Object.hasOwn(assistants, name);

/** For whoever has the configuration. */
export const noSuchAssistant = (config: Config, name: string) =>
  `There is no assistant "${name}". The configuration has: ${assistantNames(config).join(', ')}.`;

/** For a signal's sender, who may be one tenant's customer, and must not learn the names of the others. */
export const unknownAssistant = (name: string) =>
  `assistant: there is no assistant "${name}". GET /v1/models lists them, given the API key.`;

/** The whole configuration of one assistant that `config`, the top level's, has. */
export function configOf(config: Config, assistant = TOP_LEVEL): Config {
  if (assistant === TOP_LEVEL) return config;
  if (!hasAssistant(config, assistant)) throw new RangeError(noSuchAssistant(config, assistant));
  const own = Object.fromEntries(
    Object.entries(config.assistants[assistant] ?? {}).filter(([, value]) => value !== undefined),
  );
  return {
    ...config,
    ...own,
    assistant,
    placeOf: (path) => config.placeOf(Object.hasOwn(own, path[0] ?? '') ? ['assistants', assistant, ...path] : path),
  };
}

export const configsOf = (config: Config) => assistantNames(config).map((name) => configOf(config, name));

/** Words a fault that showed while one assistant was loaded, since its cause may stand at the top level. */
export function faultOf({ assistant, assistants, overrides, policy }: Config, fault: string): string {
  if (assistant === TOP_LEVEL) return fault;
  const own = assistants[assistant];
  const inherited = [
    ...(!own?.overrides && Object.keys(overrides).length > 0 ? ['`overrides: {}`'] : []),
    ...(!own?.policy && policy.length > 0 ? ['`policy: []`'] : []),
  ];
  const advice =
    own?.tools && inherited.length > 0
      ? `\nIt has its own tools, and the top level's rules for them. Give it its own, or none: ${inherited.join(', ')}.`
      : '';
  return `Assistant "${assistant}": ${fault}${advice}`;
}
