// The Temporal SDK's process-wide settings.
import { IllegalStateError } from '@temporalio/common';
import { type Logger, type LogLevel, type LogMetadata, makeTelemetryFilterString, Runtime } from '@temporalio/worker';
import { STALE_TURN } from '../protocol/recovery.js';
import { log } from '../support/log.js';

/** The SDK's metadata can hold a payload or a task token, so only these fields pass. */
function forward(level: LogLevel, message: string, meta: LogMetadata = {}): void {
  const { workflowId, activityType, attempt, error } = meta;
  if ((level !== 'WARN' && level !== 'ERROR') || error?.type === STALE_TURN) return;
  const cause = error instanceof Error ? error.message : undefined;
  const stack = error instanceof Error && error.name !== 'ApplicationFailure' ? error.stack : undefined;
  log[level === 'WARN' ? 'warn' : 'error']({ workflowId, step: activityType, attempt, cause, stack }, message);
}

const logger: Logger = {
  log: forward,
  trace() {},
  debug() {},
  info() {},
  warn: (message, meta) => forward('WARN', message, meta),
  error: (message, meta) => forward('ERROR', message, meta),
};

/** Leaves alone a runtime that the host program has set up itself. Signals are the program's to handle. */
export function installRuntime(): void {
  const filter = makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' });
  try {
    Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter, forward: {} } } });
  } catch (error) {
    if (!(error instanceof IllegalStateError)) throw error;
  }
}
