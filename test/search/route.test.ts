import { expect, it } from 'vitest';
import { doubtsAmong, routesFor } from '../../activities/proposers/offline/route.js';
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

it.each([
  ['Can you fix my brakes?', 'bookVisit'],
  ['What are the prices for my brakes?', 'listPrices'],
  ['Can you tell me the opening hours?', 'getOpeningHours'],
])('lets the only tool with examples take just its own sentences: "%s"', async (text, name) => {
  const examples = ['Can you fix my bike?', 'My brakes are squeaking', 'Can you look at my brakes?', 'What is wrong?'];
  const catalog = await loadCatalog(parseConfig({ tools: [source], overrides: { bookVisit: { examples } } }, ROOT));
  const routes = routesFor(catalog.tools, text, { now: 0, timeZone: 'UTC', language: 'en' });
  expect(routes[0]?.tool.name).toBe(name);
  if (name === 'bookVisit') expect(doubtsAmong(routes)).toBeUndefined();
});
