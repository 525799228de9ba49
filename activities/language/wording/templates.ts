import { createRequire } from 'node:module';
import type { Liquid, LiquidOptions, Template } from 'liquidjs';
import type { Tool } from '../../../protocol/tool.js';
import { messageOf, UsageError } from '../../../support/errors.js';
import { lazy } from '../../../support/lazy.js';
import { log } from '../../../support/log.js';
import { languageFor } from '../phrases/index.js';

/** The templates under one key of the overrides, by tool and language. All are parsed now, so that a broken one stops the start and not a reply. */
export function parseTemplates(tools: readonly Tool[], key: 'template' | 'confirmation', options?: LiquidOptions) {
  const liquid = lazy(() => createLiquid(options));
  const parsed = new Map<string, Record<string, Template[]>>();
  for (const {
    name,
    override: { [key]: written },
  } of tools) {
    if (!written) continue;
    try {
      const byLanguage = Object.entries(typeof written === 'string' ? { en: written } : written);
      parsed.set(name, Object.fromEntries(byLanguage.map(([language, text]) => [language, liquid().parse(text)])));
    } catch (cause) {
      throw new UsageError(`The ${key} of ${name} is not valid Liquid: ${messageOf(cause)}`, { cause });
    }
  }

  return {
    languagesOf: (tool: string) => Object.keys(parsed.get(tool) ?? {}),
    /** Gives nothing if the tool has no template, or it fails or comes out blank. */
    render(tool: string, language: string, scope: object): string | undefined {
      const byLanguage = parsed.get(tool) ?? {};
      const template = languageFor(byLanguage, language) ?? byLanguage.en ?? Object.values(byLanguage)[0];
      try {
        return (template && String(liquid().renderSync(template, scope)).trim()) || undefined;
      } catch (error) {
        // Liquid's message may quote the data.
        log.warn({ tool, key, error: (error as Error).name }, 'A template failed, so its data is shown as a list');
        return undefined;
      }
    },
  };
}

function createLiquid(options?: LiquidOptions): Liquid {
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
    ...options,
  });
}
