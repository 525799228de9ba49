// Packages that few need are optional peer dependencies, which npm does not install by itself.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

export function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(name));
  } catch {
    return false;
  }
}

/** With the versions that Errand is tested on. Its peer ranges allow any, so that a host program's own block no install. */
export function installCommand(...names: string[]): string {
  const { devDependencies } = require('#root/package.json');
  return `npm install ${names.map((name) => `${name}@${devDependencies[name]}`).join(' ')}`;
}
