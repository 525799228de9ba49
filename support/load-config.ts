import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { TOP_LEVEL } from '../protocol/assistant.js';
import { configsOf } from '../protocol/config/assistants.js';
import { type Config, configSchema } from '../protocol/config/index.js';
import { type ConfigFault, faultsOf, likeliestIssues, type Path } from './config-faults.js';
import { type ConfigFile, readConfigFile } from './config-file.js';
import { MAX_DEPTH } from './config-yaml.js';
import { UsageError } from './errors.js';
import { clip } from './text.js';

type Env = Record<string, string | undefined>;

/** `${NAME}` or `${NAME:-fallback}`. A second `$` before it keeps it as it is. */
const VARIABLE = /(\$?)\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g;
const ENDINGS = ['yaml', 'yml', 'json', 'ts', 'js'];
const MAX_FAULTS_SHOWN = 10;
const MAX_KEY_SHOWN = 100;

/** The configuration file in a folder, if it has one. */
export function findConfig(dir = '.'): string | undefined {
  const found = ENDINGS.map((ending) => resolve(dir, `errand.${ending}`)).filter(existsSync);
  if (found.length > 1) throw new UsageError(`Found both ${found.join(' and ')}. Choose one with --config.`);
  return found[0];
}

/** Reads `errand.yaml`, `.json`, `.ts` or `.js`: by default, the one in the working folder. */
export async function loadConfig(path = findConfig(), env: Env = process.env): Promise<Config> {
  if (!path) throw new UsageError('There is no errand.yaml here. Run "errand init", or name a file with --config.');
  const file = resolve(path);
  return parse(await readConfigFile(file), dirname(file), env);
}

/** Checks a configuration that is already in memory. Its paths are relative to `dir`. */
export const parseConfig = (value: unknown, dir: string, env: Env = process.env): Config =>
  parse({ value, placeOf: () => 'Configuration' }, resolve(dir), env);

function parse({ value, placeOf }: ConfigFile, dir: string, env: Env): Config {
  const refuse = (faults: ConfigFault[]) => {
    const lines = faults
      .slice(0, MAX_FAULTS_SHOWN)
      .map(({ path, problem }) => [placeOf(path), nameOf(path), problem].filter(Boolean).join(': '));
    return new UsageError(lines.join('\n'));
  };

  const { expanded, faults } = expandVariables(value, env);
  if (faults.length > 0) throw refuse(faults);

  let result = configSchema.safeParse(expanded, { reportInput: true });
  if (!result.success) {
    for (const issue of likeliestIssues(result.error.issues)) readAsMeant(expanded, issue);
    result = configSchema.safeParse(expanded, { reportInput: true });
  }
  if (!result.success) throw refuse(faultsOf(likeliestIssues(result.error.issues.slice(0, MAX_FAULTS_SHOWN))));
  const config = { ...result.data, dir, assistant: TOP_LEVEL, placeOf };
  for (const { assistant, attention, channels, placeOf } of configsOf(config)) {
    if (!attention || Object.hasOwn(channels, attention.channel)) continue;
    const whose = assistant === TOP_LEVEL ? 'The channels' : `The channels of assistant "${assistant}"`;
    const known = `${whose} are: ${Object.keys(channels).join(', ') || 'none'}.`;
    throw new UsageError(
      `${placeOf(['attention', 'channel'])}: attention.channel: "${attention.channel}" is not configured. ${known}`,
    );
  }
  return config;
}

/** YAML reads `{ apiKey:secret }`, with no space, as one key. */
const nameOf = (path: Path) =>
  z.core.toDotPath(path.map((key) => (typeof key === 'string' ? clip(key.replace(/:.+/s, ':…'), MAX_KEY_SHOWN) : key)));

/** Copies a value with each variable replaced. This follows parsing, so a variable can never add a key. */
function expandVariables(root: unknown, env: Env) {
  const faults: ConfigFault[] = [];
  const expand = (value: unknown, path: Path): unknown => {
    if (path.length > MAX_DEPTH) faults.push({ path: path.slice(0, 3), problem: `nests over ${MAX_DEPTH} levels` });
    if (faults.length >= MAX_FAULTS_SHOWN || path.length > MAX_DEPTH) return undefined;
    if (Array.isArray(value)) return value.map((item, index) => expand(item, [...path, index]));
    if (isPlainObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item, [...path, key])]));
    }
    if (typeof value !== 'string') return value;
    return value.replace(VARIABLE, (whole, escaped: string, name: string, fallback?: string) => {
      if (escaped) return whole.slice(1);
      const text = fallback === undefined ? env[name] : env[name] || fallback;
      if (typeof text === 'string') return text;
      faults.push({ path, problem: `the environment variable ${name} is not set` });
      return whole;
    });
  };
  return { expanded: expand(root, []), faults };
}

/** A zod schema, or anything else made by a class in `errand.ts`, is left whole. */
const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' &&
  value !== null &&
  Object.getPrototypeOf(value) === Object.prototype &&
  !('_zod' in value);

/** A section with every line commented out is absent, and a variable, always text, may hold a number or a switch. */
function readAsMeant(root: unknown, issue: z.core.$ZodIssue): void {
  const key = issue.path.at(-1);
  if (issue.code !== 'invalid_type' || typeof key !== 'string') return;
  const parent = issue.path.slice(0, -1).reduce((value, step) => (value ? Reflect.get(value, step) : undefined), root);
  if (!isPlainObject(parent)) return;
  const value = parent[key];
  const spells = (pattern: RegExp) => typeof value === 'string' && pattern.test(value);
  if (value === null && ['object', 'array', 'record'].includes(issue.expected)) delete parent[key];
  if (issue.expected === 'number' && spells(/^-?\d+(\.\d+)?$/)) parent[key] = Number(value);
  if (issue.expected === 'boolean' && spells(/^(true|false)$/)) parent[key] = value === 'true';
}
