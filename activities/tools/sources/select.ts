import type { SourceConfig } from '../../../protocol/config/tools.js';
import { UsageError } from '../../../support/errors.js';
import { noSuch } from '../../../support/nearest.js';
import { wildcardPattern } from '../../../support/text.js';
import { withWireNames } from '../names.js';
import type { Operation } from '../operation.js';

/** Applies `include` and `exclude`. A pattern that matches nothing is a slip, which could leave a tool exposed. */
export function select(operations: Operation[], { include, exclude = [], prefix = '' }: SourceConfig): Operation[] {
  if (!include && exclude.length === 0) return operations;
  const labelled = withWireNames(operations, ({ name }) => prefix + name).map(([name, operation]) => ({
    operation,
    labels: [name, operation.name, ...(operation.tags ?? [])],
  }));
  const matching = (key: string, patterns: string[]) =>
    patterns.flatMap((pattern) => {
      const expression = wildcardPattern(pattern);
      const matches = labelled.filter(({ labels }) => labels.some((label) => expression.test(label)));
      if (matches.length > 0) return matches.map(({ operation }) => operation);
      const known = [...new Set(labelled.flatMap(({ labels }) => labels))];
      throw new UsageError(`"${pattern}" under ${key} matches no tool's name or tag. ${noSuch(pattern, known)}`);
    });
  const included = new Set(include ? matching('include', include) : operations);
  const excluded = new Set(matching('exclude', exclude));
  return operations.filter((operation) => included.has(operation) && !excluded.has(operation));
}
