// A binary parameter holds the name of an attachment until its request is made.
import type { Schema } from '../../../protocol/tool.js';
import { branchesOf } from './shape.js';
import { mapValues, type Position } from './walk.js';

interface FileName {
  keys: string[];
  name: string;
  /** Whether the parameter also takes plain text, such as a URL, so that a value need not name a file. */
  mayBeText: boolean;
}

export const takesFile = (schema: Schema) => branchesOf(schema).some(({ file }) => file);

function fileNameAt(value: unknown, { keys, schema = {}, outsideBody }: Position): FileName | undefined {
  if (typeof value !== 'string' || outsideBody || !takesFile(schema)) return undefined;
  return { keys, name: value, mayBeText: branchesOf(schema).some(({ file, type }) => !file && type === 'string') };
}

/** The values that stand in binary parameters. */
export function fileNamesIn(schema: Schema, args: unknown): FileName[] {
  const found: FileName[] = [];
  mapValues(schema, args, (value, position) => {
    const file = fileNameAt(value, position);
    if (file) found.push(file);
    return value;
  });
  return found;
}

/** A copy of `args` in which each of `files` stands in place of its name. */
export const withFiles = (schema: Schema, args: unknown, files: Map<string, unknown>) =>
  mapValues(schema, args, (value, position) => {
    const file = fileNameAt(value, position);
    return (file && files.get(file.name)) ?? value;
  });
