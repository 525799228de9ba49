import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((dir) => NAMES.map((name) => join(dir, name)));

export const executablePath = process.env.CHROMIUM || onPath.find(existsSync);

export function launchChromium() {
  if (!executablePath) throw new Error('There is no Chromium on PATH. Install it, or name its program in CHROMIUM.');
  return chromium.launch({ executablePath });
}
