// Errand as it is deployed: the built program in several processes, a Temporal server and a database, all on loopback.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporalSettings } from '../../client/temporal.js';
import { openTemporal } from '../../client/workflows.js';
import { workflowIdOf } from '../../protocol/names.js';
import type { Files } from '../../test/support/folder.js';
import { eventually, freePort, type Launched, launch, makeFolder } from '../../test/support/index.js';
import { sqliteIn, startPostgres } from './databases.js';
import { restartableTemporal } from './temporal.js';
import { buildWithoutClaim } from './without-claim.js';

export interface ClusterOptions {
  postgres?: boolean;
  withoutClaim?: boolean;
}

/** Has the run stop a part when it ends, however it ends. */
export type Own = <Part extends { stop(): unknown }>(part: Part) => Part;

export async function startCluster(files: Files, { postgres, withoutClaim }: ClusterOptions, own: Own) {
  const { dir, remove } = makeFolder(files);
  own({ stop: remove });
  const dataDir = join(dir, '.errand');
  const temporal = own(await restartableTemporal(join(dir, 'temporal.db')));
  const database = own(postgres ? await startPostgres() : sqliteIn(dataDir));
  const env = { TEMPORAL_ADDRESS: temporal.address, ERRAND_STORE: database.url };
  const script = withoutClaim ? buildWithoutClaim(join(dir, 'copy')) : undefined;
  const start = async (args: string[], ready: RegExp) => {
    const program = own(supervised(() => launch(args, { cwd: dir, env, script }), ready));
    await program.restart();
    return program;
  };
  const startGateway = async () => {
    const port = await freePort();
    return { ...(await start(['serve', '--port', String(port)], /http:/)), url: `http://127.0.0.1:${port}` };
  };

  const workers = [await start(['worker'], /task queue/), await start(['worker'], /task queue/)];
  const gateways = postgres ? [await startGateway(), await startGateway()] : [await startGateway()];
  const workflows = await openTemporal(temporalSettings(env));
  own({ stop: () => workflows.connection.close() });
  /** Does nothing if the run has been terminated already. */
  const terminate = (id: string) =>
    workflows
      .getHandle(workflowIdOf(id))
      .terminate()
      .catch(() => {});
  return { temporal, database, workers, gateways, terminate, location: { dataDir, url: database.url } };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** One process at a time. As under any supervisor, one that cannot start while Temporal is down is started again. */
function supervised(start: () => Launched, ready: RegExp) {
  let child: Launched | undefined;
  const crashes: string[] = [];
  async function stop(signal?: NodeJS.Signals) {
    const old = child;
    child = undefined;
    await old?.kill(signal);
  }
  return {
    /** What was printed by each process that ended unasked after it had started. */
    crashes,
    async restart(signal?: NodeJS.Signals) {
      await stop(signal);
      const running = await eventually(async () => {
        const next = start();
        child = next;
        await next.printed(ready);
        return next;
      }, 120_000);
      void running.ended.then(({ code, stdout, stderr }) => {
        if (child === running)
          crashes.push(`${running.signal() ?? `exit code ${code}`}\n${stdout}${stderr.slice(-2000)}`);
      });
    },
    async freeze(ms: number) {
      void child?.kill('SIGSTOP');
      await sleep(ms);
      void child?.kill('SIGCONT');
    },
    stop,
  };
}
