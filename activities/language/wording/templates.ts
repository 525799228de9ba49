import { createRequire } from 'node:module';
import type { Liquid, Template } from 'liquidjs';
import type { CallOutcome } from '../../../protocol/call.js';
import type { Tool } from '../../../protocol/tool.js';
import { messageOf, UsageError } from '../../../support/errors.js';
import { log } from '../../../support/log.js';
import { languageFor } from '../phrases/index.js';
import { resultValueOf } from './result-value.js';
import type { ReplyFacts } from './wording.js';

/** The text of a call's template, or nothing if it has none, it fails or it comes out blank. */
export type RenderTemplate = (
  outcome: CallOutcome,
  language: string,
  resultOf: ReplyFacts['resultOf'],
) => Promise<string | undefined>;

/** Parses every template now, so that a broken one stops the start and not a reply. */
export function loadTemplates(tools: readonly Tool[]): RenderTemplate {
  const written = tools.flatMap(({ name, policy: { template } }) =>
    template ? [{ name, byLanguage: typeof template === 'string' ? { en: template } : template }] : [],
  );
  if (written.length === 0) return async () => undefined;
  const liquid = createLiquid();
  const parsed = new Map(written.map(({ name, byLanguage }) => [name, parseAll(liquid, name, byLanguage)]));

  return async ({ tool, callId, args }, language, resultOf) => {
    const byLanguage = parsed.get(tool) ?? {};
    const template = languageFor(byLanguage, language) ?? byLanguage.en ?? Object.values(byLanguage)[0];
    if (!template) return undefined;
    try {
      const body = await resultOf(callId);
      if (body === undefined) return undefined;
      const text: string = liquid.renderSync(template, { result: resultValueOf(body), args });
      return text.trim() || undefined;
    } catch (error) {
      // Liquid's message may quote the result.
      log.warn({ tool, error: (error as Error).name }, 'A template failed, so its result is shown as a list');
      return undefined;
    }
  };
}

function createLiquid(): Liquid {
  // Required here, since most catalogs have no template and this factory cannot await an import.
  const { Liquid }: typeof import('liquidjs') = createRequire(import.meta.url)('liquidjs');
  return new Liquid({
    // No files to include.
    templates: {},
    strictFilters: true,
    // "It costs  euros" is worse than the plain result.
    strictVariables: true,
    lenientIf: true,
    // A date is shown as the API wrote it, whatever the worker's own zone.
    preserveTimezones: true,
    timezoneOffset: 0,
    parseLimit: 100_000,
    renderLimit: 1000,
    memoryLimit: 10_000_000,
  });
}

function parseAll(liquid: Liquid, tool: string, byLanguage: Record<string, string>): Record<string, Template[]> {
  try {
    return Object.fromEntries(Object.entries(byLanguage).map(([language, text]) => [language, liquid.parse(text)]));
  } catch (cause) {
    throw new UsageError(`The template of ${tool} is not valid Liquid: ${messageOf(cause)}`, { cause });
  }
}
