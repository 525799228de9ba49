// An override has the last word, then the source, then what is known of the operation.
import type { Config } from '../../protocol/config/index.js';
import type { Override, SourceConfig } from '../../protocol/config/tools.js';
import type { Tool, ToolSettings } from '../../protocol/tool.js';
import type { Operation } from './operation.js';

/** A write gets longer, because its timeout leaves an outcome that a person has to settle. */
const TIMEOUTS = { read: 10_000, write: 30_000 };
const ATTEMPTS = 3;
/** Where no `cacheTtl` is set, the API decides how long a read is reused, up to this. */
const MAX_REUSE_MS = 30 * 60_000;

export function settingsOf(
  operation: Operation,
  { config, source, override }: { config: Config; source: SourceConfig; override: Override },
): { effect: Tool['effect']; settings: ToolSettings; hasFixedTtl: boolean } {
  const isRead = override.readOnly ?? source.readOnly ?? operation.readOnly;
  const effect = isRead ? 'read' : 'write';
  const isCached = config.cache && isRead && operation.prepare !== undefined;
  const ttl = override.cacheTtl ?? operation.cacheTtl ?? source.cacheTtl ?? config.cacheTtl;
  return {
    effect,
    hasFixedTtl: ttl !== undefined || 'endpoints' in source,
    settings: {
      confirm: override.confirm ?? (isRead ? 'none' : (source.confirm ?? 'user')),
      idempotent: isRead || (override.idempotent ?? source.idempotent ?? false),
      cacheTtl: isCached ? (ttl ?? MAX_REUSE_MS) : 0,
      timeout: override.timeout ?? source.timeout ?? TIMEOUTS[effect],
      attempts: override.attempts ?? source.attempts ?? ATTEMPTS,
      bind: override.bind ?? {},
      template: override.template,
    },
  };
}
