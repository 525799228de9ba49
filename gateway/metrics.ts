import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import { Counter, Gauge, Histogram } from 'prom-client';
import { registry } from '../support/metrics.js';

const requests = new Histogram({
  name: 'errand_http_request_duration_seconds',
  help: 'Time until the gateway began its response.',
  labelNames: ['method', 'route', 'status'],
  buckets: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60],
  registers: [registry],
});

export const openStreams = new Gauge({
  name: 'errand_http_open_streams',
  help: 'Event streams that are being read.',
  registers: [registry],
});

export const overloadRefusals = new Counter({
  name: 'errand_overload_refusals_total',
  help: 'Messages that were refused because the workers could not have begun them in time.',
  registers: [registry],
});

/** Labels a request by its route's pattern, never its path, which holds ids. */
export const measure: MiddlewareHandler = async (c, next) => {
  const end = requests.startTimer();
  await next();
  end({ method: c.req.method, route: routePath(c), status: c.res.status });
};
