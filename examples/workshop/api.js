// The workshop's own API, which knows nothing of Errand. It keeps its tickets in memory.
import { Hono } from 'hono';

const PRICES = { 'tune-up': 59, puncture: 14, brakes: 32, wash: 18 };
const TIMES = ['09:00', '10:30', '13:00', '15:30'];

const tickets = new Map([
  ['R-1041', { ticket: 'R-1041', service: 'brakes', status: 'waiting for new pads' }],
  ['R-1042', { ticket: 'R-1042', service: 'tune-up', status: 'ready to collect' }],
]);
const bookingsByKey = new Map();

function freeTimes(date) {
  const booked = [...tickets.values()].filter((job) => job.date === date && job.status === 'booked');
  return TIMES.filter((time) => !booked.some((job) => job.time === time));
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
  return c.json({ ...job, euros: PRICES[job.service] });
});

api.post('/bookings', async (c) => {
  const key = c.req.header('idempotency-key');
  const { service, date } = await c.req.json();
  if (key && bookingsByKey.has(key)) return c.json(bookingsByKey.get(key), 201);

  const [time] = freeTimes(date);
  if (!time) return c.json({ message: 'That day is full.' }, 409);
  const job = { ticket: `R-${1041 + tickets.size}`, service, date, time, status: 'booked' };
  tickets.set(job.ticket, job);
  bookingsByKey.set(key, job);
  return c.json(job, 201);
});

api.delete('/bookings/:ticket', (c) => {
  const job = tickets.get(c.req.param('ticket'));
  if (!job) return c.json({ message: 'There is no such ticket.' }, 404);
  if (!job.date) return c.json({ message: 'The work has begun, so it cannot be cancelled.' }, 409);
  job.status = 'cancelled';
  return c.json(job);
});
