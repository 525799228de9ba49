// The shop's back-office API. It does whatever it is told: every rule is in errand.yaml.
import { serve } from '@hono/node-server';
import { Hono } from 'hono';

const customers = [
  { id: 'c1', name: 'Ada', email: 'ada@example.com', postcode: '10115' },
  { id: 'c2', name: 'Ben', email: 'ben@example.com', postcode: '20095' },
];
const orders = [
  { id: 'T-101', customerId: 'c1', item: 'sencha', total: 18, status: 'delivered' },
  { id: 'T-102', customerId: 'c1', item: 'iron kettle', total: 140, status: 'delivered' },
  { id: 'T-103', customerId: 'c1', item: 'six cups', total: 54, status: 'delivered' },
  { id: 'T-104', customerId: 'c1', item: 'oolong', total: 22, status: 'packing' },
  { id: 'T-201', customerId: 'c2', item: 'teapot', total: 45, status: 'delivered' },
];

const withOrder = (change) => (c) => {
  const order = orders.find(({ id }) => id === c.req.param('id'));
  return order ? c.json(Object.assign(order, change)) : c.json({ message: 'There is no such order.' }, 404);
};

const api = new Hono();
api.get('/customers', (c) => {
  const { email = '', postcode } = c.req.query();
  const customer = customers.find((each) => each.email === email.toLowerCase() && each.postcode === postcode);
  return customer ? c.json(customer) : c.json({ message: 'There is no such customer.' }, 404);
});
api.get('/orders', (c) => c.json(orders.filter(({ customerId }) => customerId === c.req.query('customerId'))));
api.get('/orders/:id', withOrder({}));
api.delete('/orders/:id', withOrder({ status: 'cancelled' }));
api.post('/orders/:id/refund', withOrder({ status: 'refunded' }));

serve({ fetch: api.fetch, hostname: '127.0.0.1', port: Number(process.env.SHOP_PORT ?? 8083) }, ({ port }) =>
  console.log(`The shop's API is at http://127.0.0.1:${port}`),
);
