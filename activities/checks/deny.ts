import { createContext, Script } from 'node:vm';
import type { Check } from '../../protocol/config/checks.js';

/** Far more than a sound pattern needs for the longest message, also on a busy machine. */
const MATCH_TIMEOUT_MS = 250;

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** Blocks text that matches as written, or as it reads: without invisible characters and look-alike forms. */
export function denyCheck(pattern: RegExp): Check<string> {
  // Only a script can be stopped in the middle of a match that backtracks without end.
  const script = new Script('spellings.some((text) => pattern.test(text))');
  const scope = createContext({ pattern });
  return (text) => {
    scope.spellings = [...new Set([text, text.replace(INVISIBLE, '').normalize('NFKC').replace(/\s+/g, ' ')])];
    try {
      return !script.runInContext(scope, { timeout: MATCH_TIMEOUT_MS });
    } finally {
      scope.spellings = undefined;
    }
  };
}
