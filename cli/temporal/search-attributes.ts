// Whether a namespace has Errand's search attributes, and how to register them there.
import { isSearchable } from '../../client/searchable.js';
import type { TemporalSettings } from '../../client/temporal.js';
import { openTemporal } from '../../client/workflows.js';
import { ATTENTION_ATTRIBUTE, PHASE_ATTRIBUTE } from '../../protocol/names.js';

/** Their names and types. */
export const SEARCH_ATTRIBUTES = [
  [PHASE_ATTRIBUTE, 'Keyword'],
  [ATTENTION_ATTRIBUTE, 'Bool'],
] as const;

/** Temporal Cloud's endpoints: a namespace's own, and a region's. */
const CLOUD = /\.(tmprl\.cloud|api\.temporal\.io)(:\d+)?$/i;

/** A line for `errand doctor`. Conversations run without the attributes, so their absence is no failure. */
export async function describeSearchAttributes(settings: TemporalSettings): Promise<string> {
  const temporal = await openTemporal(settings);
  const found = await isSearchable(temporal, settings.namespace).finally(() => temporal.connection.close());
  if (found) return 'Search attributes: registered';
  return `Search attributes: missing. To filter conversations in Temporal, run this and restart the workers:\n${registerCommand(settings)}`;
}

/** Temporal Cloud manages a namespace through a tool of its own. */
export function registerCommand({ address, namespace }: Pick<TemporalSettings, 'address' | 'namespace'>): string {
  const [command, flags] = CLOUD.test(address)
    ? [
        'tcld namespace search-attributes add',
        SEARCH_ATTRIBUTES.map(([name, type]) => `--search-attribute ${name}=${type}`),
      ]
    : [
        'temporal operator search-attribute create',
        SEARCH_ATTRIBUTES.map(([name, type]) => `--name ${name} --type ${type}`),
      ];
  return `${command} --namespace ${namespace} ${flags.join(' ')}`;
}
