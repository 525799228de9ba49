import type { Config } from '../../protocol/config/index.js';
import type { Override } from '../../protocol/config/tools.js';
import type { Schema, Tool } from '../../protocol/tool.js';
import { UsageError } from '../../support/errors.js';
import { hashOf } from '../../support/hash.js';
import { own } from '../../support/json.js';
import { lazy } from '../../support/lazy.js';
import { clip } from '../../support/text.js';
import { abridge, essenceOf } from '../language/schema/abridge.js';
import { locate } from '../language/schema/arguments.js';
import { namesInsteadOf, withoutBound } from '../language/schema/bound.js';
import { parametersFrom } from '../language/schema/parameters.js';
import { createBreaker } from './breaker.js';
import type { Operation } from './operation.js';
import { compileProjection } from './project.js';
import { runnerOf } from './run.js';
import { settingsOf } from './settings.js';
import type { OpenSource } from './sources/index.js';
import { compileJobStatus, compileRefusal } from './verdict.js';

/** Some providers refuse a longer one. */
const MAX_DESCRIPTION_LENGTH = 1024;

export interface Listing {
  name: string;
  operation: Operation;
  source: OpenSource;
  override: Override;
}

/** Leaves the schema alone until it is needed, since most tools of a large catalog never are. */
export async function buildTool(config: Config, { name, operation, source, override }: Listing): Promise<Tool> {
  operation.proofread?.();
  const { effect, settings, hasFixedTtl } = settingsOf(operation, { config, source: source.config, override });
  const schema = lazy(operation.parameters);
  const bound = new Map(Object.keys(settings.bind).map((path) => [path, boundKeys(name, schema(), path)]));

  const taken = Object.keys(override.ask ?? {}).find((key) => own(schema().properties, key));
  if (taken)
    throw new UsageError(`overrides.${name}.ask names "${taken}", which ${name} has already. Use another name.`);

  if (override.finish && !operation.follow) {
    throw new UsageError(`overrides.${name}.finish follows an HTTP 202, but ${name} is not an HTTP tool. Remove it.`);
  }
  if (override.failed !== undefined && !operation.prepare) {
    const advice = operation.workflow ? 'Let the workflow fail with a ToolFailure' : 'Send its result as an error';
    throw new UsageError(`overrides.${name}.failed cannot judge ${name}, which another program runs. ${advice}.`);
  }

  const whole = lazy(() => [...bound.values()].reduce(withoutBound, withAsked(schema(), override.ask)));
  const fingerprint = lazy(() =>
    hashOf([name, operation.target, effect, settings, essenceOf(withAsked(schema(), override.ask))]),
  );
  return {
    name,
    description: clip(override.description ?? operation.description, MAX_DESCRIPTION_LENGTH),
    effect,
    kind: operation.prepare ? 'remote' : operation.workflow ? 'workflow' : 'client',
    workflow: operation.workflow,
    settings,
    override,
    get parameters() {
      return abridge(whole());
    },
    get wholeParameters() {
      return whole();
    },
    get fingerprint() {
      return fingerprint();
    },
    jobStatus: await compileJobStatus(name, override),
    ...runnerOf({
      operation: { ...operation, parameters: schema },
      effect,
      settings,
      hasFixedTtl,
      asked: Object.keys(override.ask ?? {}),
      bound,
      credentials: source.credentials,
      takeSlot: source.takeSlot,
      breaker: createBreaker(source.config.breaker),
      project: override.project ? await compileProjection(name, override.project) : undefined,
      isRefusal: await compileRefusal(name, override),
    }),
  };
}

function boundKeys(tool: string, schema: Schema, path: string): string[] {
  const divisions = [[path], path.split('.'), locate(schema, path)?.keys ?? [path]];
  const keys = divisions.find((each) => !namesInsteadOf(schema, each));
  if (keys) return keys;
  const known = namesInsteadOf(schema, path.split('.'))?.join(', ');
  const advice = known
    ? `It has: ${known}.`
    : 'Only a parameter, or a field of an object outside any list, can be bound.';
  throw new UsageError(`overrides.${tool}.bind names "${path}", which is no parameter of ${tool}. ${advice}`);
}

/** Adds the parameters that the override `ask` has Errand collect. */
function withAsked(schema: Schema, ask: Override['ask']): Schema {
  if (!ask) return schema;
  const { properties } = parametersFrom({ properties: ask });
  return {
    ...schema,
    properties: { ...schema.properties, ...properties },
    required: [...(schema.required ?? []), ...Object.keys(ask)],
  };
}
