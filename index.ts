// What a team's configuration and tools import. The client, worker and gateway have entry points of their own.
import type { Config, ConfigInput } from './protocol/config/index.js';
import type { PolicyTester } from './protocol/policy.js';

export { z } from 'zod';
export type { CheckContext } from './protocol/checks.js';
export { configOf } from './protocol/config/assistants.js';
export type { Check, CustomProposer, Hooks, ProposerAnswer, ProposerTurn, Ruling } from './protocol/config/checks.js';
export type { Config, ConfigInput } from './protocol/config/index.js';
export { SUGGESTED_MODEL } from './protocol/config/model.js';
export { type CodeTool, defineTool, type ToolCall, ToolFailure } from './protocol/define-tool.js';
export type { ConversationEvent, StoredEvent } from './protocol/events.js';
export type { PolicyFunction, PolicyScope, PolicyTester, Ruling as PolicyRuling, TestCall } from './protocol/policy.js';
export type { EndedCall, Pending, Reply, State, Usage } from './protocol/reply.js';
export type { Decision, Message } from './protocol/signals.js';
export { openStore } from './store/open.js';
export type { Store } from './store/store.js';
export { UsageError } from './support/errors.js';
export { loadConfig, parseConfig } from './support/load-config.js';

/** Gives the default export of `errand.ts` its types. */
export const defineConfig = (config: ConfigInput): ConfigInput => config;

/** A configuration's policy on its own, for unit tests. It lists the tools, and calls none. */
export const testPolicy = async (config: Config): Promise<PolicyTester> =>
  (await import('./activities/calls/policy/tester.js')).createTester(config);
