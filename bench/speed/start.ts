// How long the program takes to be of use.
import { setting } from '../../test/support/index.js';
import { median, printTable, timed, typical } from './measure.js';
import type { World } from './world.js';

export async function start({ model, shop }: World): Promise<void> {
  const errand = await setting({ model, shop });
  try {
    const help = await typical(9, () => errand.run('--help'));
    const times: number[] = [];
    for (let run = 0; run < 5; run++) {
      // With no address, `dev` starts a Temporal server of its own.
      const dev = errand.start(['dev', '--port', '0'], { env: { TEMPORAL_ADDRESS: undefined } });
      times.push(await timed(() => dev.printed(/ready/)));
      await dev.kill('SIGTERM');
    }
    printTable(
      ['command', 'median ms'],
      [
        ['errand --help', help],
        ['errand dev, until it is ready', median(times)],
      ],
    );
  } finally {
    await errand.stop();
  }
}
