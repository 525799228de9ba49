import type { PersonalKind } from '../../protocol/config/checks.js';
import { findDetails, replaceSpans } from '../../support/personal/find.js';

/** Makes a function that replaces each detail of these kinds with a placeholder, such as `[email]`. */
export const redactor = (kinds: PersonalKind[]) => (text: string) =>
  replaceSpans(text, findDetails(text, kinds), ({ kind }) => `[${kind}]`);
