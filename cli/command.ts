// What the declarations of all commands share.
import { type Command, InvalidArgumentError } from 'commander';
import { type Context, withContext } from './context.js';

type Body<Given extends unknown[]> = (context: Context, ...given: Given) => Promise<void>;

/** An action that runs `body(context, ...arguments, options)`. It is imported on use, so that `--help` stays quick. */
export function lazily<Given extends unknown[]>(load: () => Promise<Body<Given>>) {
  return async function (this: Command) {
    const body = await load();
    await withContext(this, (context) => body(context, ...([...this.processedArgs, this.opts()] as Given)));
  };
}

export function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}
