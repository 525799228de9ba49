import { serve } from './http.js';
import { testTemporal } from './prepare.js';

/** One build and one Temporal server for the whole run, made when a test first asks, so that pure tests start at once. */
export default async function setup() {
  let temporal: ReturnType<typeof testTemporal> | undefined;
  const desk = await serve(async (_request, response) => {
    temporal ??= testTemporal({ setup: '' });
    response.end((await temporal).address);
  });
  process.env.ERRAND_TEST_SETUP = desk.url;
  return async () => {
    await desk.stop();
    await (await temporal)?.stop();
  };
}
