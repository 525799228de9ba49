import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Page } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((dir) => NAMES.map((name) => join(dir, name)));

export const executablePath = process.env.CHROMIUM || onPath.find(existsSync);

export function launchChromium() {
  if (!executablePath) throw new Error('There is no Chromium on PATH. Install it, or name its program in CHROMIUM.');
  return chromium.launch({ executablePath });
}

/** What a person does with the chat on a page. */
export function chatOn(page: Page) {
  const box = page.locator('errand-chat textarea');
  return {
    page,
    box,
    button: (name) => page.getByRole('button', { name, exact: true }),
    sees: (text, where = '.thread') => page.locator(where).filter({ hasText: text }).first().waitFor(),
    texts: (selector) => page.locator(selector).allInnerTexts(),
    settled: () => page.locator('.thread:has(li):not(:has(.dots))').waitFor(),
    attach: (files: Record<string, string>) =>
      page
        .locator('input[type=file]')
        .setInputFiles(
          Object.entries(files).map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })),
        ),
    async say(text) {
      await box.fill(text);
      await box.press('Enter');
    },
    /** What axe finds, in light and in dark. */
    async violations() {
      await page.evaluate(axe.source);
      const found = [];
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        const { violations } = await page.evaluate('axe.run()');
        found.push(...violations.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes.map(({ html }) => html)}`));
      }
      return found;
    },
  };
}
