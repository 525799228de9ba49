// Says what is wrong with a signal's payload, for the client and for admission alike.
import { z } from 'zod';
import { nearest } from './nearest.js';
import { clip } from './text.js';

const MAX_ISSUES = 5;
const MAX_NAME_CHARS = 60;

/** Pass it to `parse`, so that a misspelt field is named with the one that was probably meant. */
export const NAMING_FIELDS: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue) {
    if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return undefined;
    const name = clip(issue.keys[0] ?? '', MAX_NAME_CHARS);
    const known = Object.keys(issue.inst.shape).filter((key) => key !== 'stamp');
    return `there is no field "${name}". Did you mean "${nearest(name, known, Infinity)}"?`;
  },
};

export const faultsIn = ({ issues }: z.ZodError) =>
  issues
    .slice(0, MAX_ISSUES)
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`)
    .join('; ');
