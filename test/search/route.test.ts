import { expect, it } from 'vitest';
import { routesFor } from '../../activities/proposers/offline/route.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { parseConfig } from '../../support/load-config.js';
import { ROOT } from '../support/index.js';

const source = { openapi: 'examples/workshop/openapi.yaml', baseUrl: 'http://workshop.invalid' };
const { tools } = await loadCatalog(parseConfig({ tools: [source] }, ROOT));

it.each([
  ['How do I book?', 'bookVisit'],
  ['I need a booking', 'bookVisit'],
  ['How do I cancel?', 'cancelBooking'],
  ['Cancel my booking', 'cancelBooking'],
  ['Delete my booking', 'cancelBooking'],
])('puts a tool that undoes something first only when asked to: "%s"', (text, name) => {
  expect(routesFor(tools, text, { now: 0, timeZone: 'UTC', language: 'en' })[0]?.tool.name).toBe(name);
});
