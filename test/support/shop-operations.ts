// What the test shop can do, and the OpenAPI document that says so.

export type ShopArgs = Record<string, unknown>;

interface Operation {
  route: `${'GET' | 'POST' | 'DELETE'} /${string}`;
  summary: string;
  required?: Record<string, object>;
  optional?: Record<string, object>;
  result(args: ShopArgs): unknown;
}

const orderId = { type: 'string', pattern: '^[A-Z]-\\d{4}$', description: 'Order number' };
const product = { type: 'string', description: 'Product name' };
const day = { type: 'string', format: 'date', description: 'Day of delivery' };

export const operations = {
  getOrder: {
    route: 'GET /orders/{orderId}',
    summary: 'Look up where an order is',
    required: { orderId },
    result: (args) => ({ id: args.orderId, status: 'packed', total: 42.5 }),
  },
  listOrders: {
    route: 'GET /customers/{customerId}/orders',
    summary: "List a customer's earlier orders",
    required: { customerId: { type: 'string' } },
    result: () => [{ id: 'C-3003', status: 'delivered' }],
  },
  getOpeningHours: {
    route: 'GET /hours',
    summary: 'Tell the opening hours',
    result: () => ({ opens: '09:00', closes: '18:00' }),
  },
  searchProducts: {
    route: 'GET /products',
    summary: 'Search the products on sale',
    required: { query: { type: 'string', description: 'What to look for' } },
    optional: { maxPrice: { type: 'number' }, inStock: { type: 'boolean' } },
    result: (args) => [{ product: args.query, price: 8.5 }],
  },
  quoteDelivery: {
    route: 'GET /delivery',
    summary: 'Quote the price of a delivery',
    required: { speed: { type: 'string', enum: ['standard', 'express'], description: 'Delivery speed' }, day },
    result: (args) => ({ price: args.speed === 'express' ? 12 : 4 }),
  },
  placeOrder: {
    route: 'POST /orders',
    summary: 'Buy a product',
    required: { product, quantity: { type: 'integer', minimum: 1, maximum: 50 } },
    optional: { note: { type: 'string' } },
    result: () => ({ id: 'D-4004' }),
  },
  refundOrder: {
    route: 'POST /orders/{orderId}/refund',
    summary: 'Refund the payment for an order',
    required: { orderId },
    result: (args) => ({ id: args.orderId, status: 'refunded' }),
  },
  closeAccount: { route: 'DELETE /account', summary: 'Close the account for good', result: () => ({ closed: true }) },
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof operations;

export const routes = Object.entries<Operation>(operations).map(([name, operation]) => {
  const [method = '', path = ''] = operation.route.split(' ');
  const pattern = new RegExp(`^${path.replaceAll('{', '(?<').replaceAll('}', '>[^/]+)')}$`);
  return { ...operation, name: name as OperationName, method, path, pattern };
});

export function shopDocument(url: string) {
  const paths: Record<string, object> = {};
  for (const { name: operationId, method, path, summary, required = {}, optional } of routes) {
    const all = Object.entries({ ...required, ...optional }).map(([name, schema]) => ({
      name,
      in: path.includes(`{${name}}`) ? 'path' : method === 'POST' ? 'body' : 'query',
      required: name in required,
      schema,
    }));
    const fields = all.filter((parameter) => parameter.in === 'body');
    const schema = {
      type: 'object',
      properties: Object.fromEntries(fields.map((field) => [field.name, field.schema])),
      required: fields.filter((field) => field.required).map((field) => field.name),
    };
    const operation = {
      operationId,
      summary,
      parameters: all.filter((parameter) => parameter.in !== 'body'),
      ...(fields.length > 0 && { requestBody: { required: true, content: { 'application/json': { schema } } } }),
      responses: { 200: { description: 'Done' } },
    };
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  }
  return { openapi: '3.1.0', info: { title: 'Test shop', version: '1.0' }, servers: [{ url }], paths };
}
