// Words what is wrong with a configuration. A fault never quotes a value, since any value may be a secret.
import { z } from 'zod';
import { configSchema } from '../protocol/config/index.js';
import { nearest } from './nearest.js';

export type Path = readonly PropertyKey[];
type Issue = z.core.$ZodIssue;
type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface ConfigFault {
  path: Path;
  problem: string;
}

/** The configuration as written, for editors and for suggesting keys. */
export const configJsonSchema = () =>
  z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });

/** Replaces each "fits none of the forms" by the issues of the form that the writer most likely meant. */
export function likeliestIssues(issues: Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.code !== 'invalid_union') return issue;
    const [best, second] = issue.errors.filter(isRightType).sort((a, b) => misfit(a) - misfit(b));
    if (!best) return issue;
    const placed = best.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }));
    if (!second || misfit(best) < misfit(second)) return likeliestIssues(placed);
    const unknown = placed.filter(({ code }) => code === 'unrecognized_keys');
    return unknown.length > 0 ? unknown : issue;
  });
}

const isRightType = (issues: Issue[]) =>
  !issues.some(({ code, path }) => path.length === 0 && (code === 'invalid_type' || code === 'invalid_value'));

const misfit = (issues: Issue[]) =>
  issues.reduce((sum, issue) => sum + (issue.code === 'unrecognized_keys' ? 2 * issue.keys.length : 1), 0);

export function faultsOf(issues: Issue[]): ConfigFault[] {
  const root = configJsonSchema();
  return issues.flatMap((issue) => {
    const { path } = issue;
    if (issue.code === 'unrecognized_keys') {
      const known = keysAt(root, path);
      return issue.keys.map((key) => ({ path: [...path, key], problem: `unknown key.${suggest(key, known)}` }));
    }
    if (issue.code === 'invalid_key') return issue.issues.map(({ message }) => ({ path, problem: message }));
    if (issue.code === 'invalid_type' && issue.input === undefined) return { path, problem: 'is required' };
    if (issue.input === null) return { path, problem: 'has no value' };
    if (issue.message === 'Invalid input') return { path, problem: 'has none of the forms that are allowed here' };
    return { path, problem: issue.message.replace(/^Invalid \w+: /, '') };
  });
}

function suggest(key: string, known: string[]): string {
  const meant = nearest(key, known);
  if (meant && meant !== key) return ` Did you mean "${meant}"?`;
  return known.length > 0 && !meant ? ` The keys here are: ${known.join(', ')}.` : '';
}

function keysAt(root: JsonSchema, path: Path): string[] {
  const formsOf = (schema: unknown): JsonSchema[] => {
    if (!schema || typeof schema !== 'object') return [];
    const { anyOf = [], oneOf = [], allOf = [] } = schema as JsonSchema;
    return [schema as JsonSchema, ...[...anyOf, ...oneOf, ...allOf].flatMap(formsOf)];
  };
  const childOf = (form: JsonSchema, key: PropertyKey) =>
    typeof key === 'number' ? form.items : (form.properties?.[String(key)] ?? form.additionalProperties);
  const forms = path.reduce((here, key) => here.flatMap((form) => formsOf(childOf(form, key))), formsOf(root));
  return [...new Set(forms.flatMap((form) => Object.keys(form.properties ?? {})))];
}
