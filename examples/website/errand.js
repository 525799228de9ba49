// The workshop's assistant, which the website's pages may call.
import workshop from '../workshop/errand.js';

/** @type {import('errand').ConfigInput} */
export default {
  ...workshop,
  tools: workshop.tools.map((source) => ({ ...source, openapi: '../workshop/openapi.yaml' })),
  gateway: { origins: [process.env.SITE_URL ?? 'http://127.0.0.1:8082'] },
};
