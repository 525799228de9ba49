// The workshop's own API, which knows nothing of Errand. It keeps its tickets in memory, or in a file if told of one.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Hono } from 'hono';

const PRICES = { 'tune-up': 59, puncture: 14, brakes: 32, wash: 18 };
const TIMES = ['09:00', '10:30', '13:00', '15:30'];

let tickets = new Map([
  ['R-1041', { ticket: 'R-1041', service: 'brakes', status: 'waiting for new pads' }],
  ['R-1042', { ticket: 'R-1042', service: 'tune-up', status: 'ready to collect' }],
]);
let file;

/** Loads the tickets that the file has, and saves each change to it. */
export function keepTicketsIn(path) {
  file = path;
  if (existsSync(file)) tickets = new Map(JSON.parse(readFileSync(file, 'utf8')));
}

function save(job) {
  tickets.set(job.ticket, job);
  if (!file) return;
  // Renamed into place, so that a crash leaves the old file or the new one.
  writeFileSync(`${file}.new`, JSON.stringify([...tickets]));
  renameSync(`${file}.new`, file);
}

const shown = ({ key, ...job }) => ({ ...job, euros: PRICES[job.service] });

function freeTimes(date) {
  // Swedish writes a moment as ISO 8601 does.
  const [today, now] = new Date().toLocaleString('sv').split(' ');
  const booked = [...tickets.values()].filter((job) => job.date === date && job.status === 'booked');
  return TIMES.filter((time) => (date !== today || time > now) && !booked.some((job) => job.time === time));
}

export const api = new Hono();

api.get('/prices', (c) => c.json(Object.entries(PRICES).map(([service, euros]) => ({ service, euros }))));

api.get('/hours', (c) => c.json({ opens: '09:00', closes: '18:00', address: '12 Canal Street' }));

api.get('/slots', (c) => {
  const date = c.req.query('date');
  return c.json({ date, times: freeTimes(date) }, 200, { 'cache-control': 'no-store' });
});

api.get('/repairs/:ticket', (c) => {
  const job = tickets.get(c.req.param('ticket'));
  if (!job) return c.json({ message: 'There is no such ticket.' }, 404);
  return c.json(shown(job));
});

api.post('/bookings', async (c) => {
  const key = c.req.header('idempotency-key');
  const { service, date, time } = await c.req.json();
  const made = key && [...tickets.values()].find((job) => job.key === key);
  if (made) return c.json(shown(made), 201);

  if (!freeTimes(date).includes(time)) return c.json({ message: 'That time is not free.' }, 409);
  const job = { ticket: `R-${1041 + tickets.size}`, service, date, time, status: 'booked', key };
  save(job);
  return c.json(shown(job), 201);
});

api.delete('/bookings/:ticket', (c) => {
  const job = tickets.get(c.req.param('ticket'));
  if (!job) return c.json({ message: 'There is no such ticket.' }, 404);
  if (!job.date) return c.json({ message: 'The work has begun, so it cannot be cancelled.' }, 409);
  const cancelled = { ...job, status: 'cancelled' };
  save(cancelled);
  return c.json(shown(cancelled));
});
