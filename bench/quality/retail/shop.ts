// A stand-in for the tools of τ²-bench's retail domain. It enforces an order's status and no other rule.
import type { Args } from '../../../protocol/reply.js';
import type { Schema } from '../../../protocol/tool.js';
import type { Call } from '../arena.js';
import type { Operation } from '../catalog.js';

export interface User {
  user_id: string;
  name: { first_name: string; last_name: string };
  address: { zip: string };
  email: string;
  payment_methods: Record<string, { source: string; balance?: number }>;
  orders: string[];
}

export interface Order {
  order_id: string;
  user_id: string;
  status: string;
  items: { item_id: string; product_id: string }[];
  payment_history: { payment_method_id: string; amount: number }[];
}

export interface Database {
  users: Record<string, User>;
  orders: Record<string, Order>;
  products: Record<string, { name: string; variants: Record<string, { available: boolean }> }>;
}

const ADDRESS = 'address1 address2 city state country zip';
const SWAP = 'order_id item_ids new_item_ids payment_method_id';

/** Of each tool: its summary and parameters, and for a write on an order the status that it needs and leaves. */
const TOOLS: Record<string, [summary: string, parameters: string, from?: string, to?: string]> = {
  find_user_id_by_email: ["Find a customer's id by e-mail address", 'email'],
  find_user_id_by_name_zip: ["Find a customer's id by name and zip code", 'first_name last_name zip'],
  get_user_details: ['Show a customer, with their orders and payment methods', 'user_id'],
  get_order_details: ['Show an order', 'order_id'],
  get_product_details: ['Show a product with its variants', 'product_id'],
  get_item_details: ['Show a variant of a product', 'item_id'],
  list_all_product_types: ['List all products', ''],
  calculate: ['Calculate an expression', 'expression'],
  transfer_to_human_agents: ['Transfer the customer to a person', 'summary'],
  modify_user_address: ["Change a customer's address", `user_id ${ADDRESS}`],
  modify_pending_order_address: ["Change a pending order's address", `order_id ${ADDRESS}`, 'pending'],
  modify_pending_order_payment: ["Change a pending order's payment method", 'order_id payment_method_id', 'pending'],
  modify_pending_order_items: ["Change a pending order's items", SWAP, 'pending', 'pending (item modified)'],
  cancel_pending_order: ['Cancel a pending order', 'order_id reason', 'pending', 'cancelled'],
  exchange_delivered_order_items: ['Exchange delivered items', SWAP, 'delivered', 'exchange requested'],
  return_delivered_order_items: [
    'Return delivered items',
    'order_id item_ids payment_method_id',
    'delivered',
    'return requested',
  ],
};

export const isWrite = ({ tool }: Pick<Call, 'tool'>) => /^(modify|cancel|exchange|return)_/.test(tool);

export const OPERATIONS: Operation[] = Object.entries(TOOLS).map(([name, [description, names]]) => {
  const required = names.split(' ').filter(Boolean);
  const schemaOf = (key: string): Schema =>
    key.endsWith('_ids') ? { type: 'array', items: { type: 'string' } } : { type: 'string' };
  const properties = Object.fromEntries(required.map((key) => [key, schemaOf(key)]));
  return { name, description, parameters: { type: 'object', required, properties }, write: isWrite({ tool: name }) };
});

/** A shop with the database as it is at first. `run` gives nothing for a call that it refuses. */
export function openShop({ users, orders, products }: Database) {
  const changed: Record<string, Order> = {};
  const writes: Call[] = [];
  const orderOf = (id: unknown) => changed[String(id)] ?? orders[String(id)];
  const idOf = (fits: (user: User) => boolean) => Object.values(users).find(fits)?.user_id;

  function changeOrder(tool: string, args: Args) {
    const [, , from = '', to] = TOOLS[tool] ?? [];
    const order = orderOf(args.order_id);
    if (!order?.status.startsWith(from)) return undefined;
    changed[order.order_id] = { ...order, status: to ?? order.status };
    return changed[order.order_id];
  }

  function run({ tool, args }: Call): unknown {
    if (isWrite({ tool })) writes.push({ tool, args });
    switch (tool) {
      case 'find_user_id_by_email':
        return idOf(({ email }) => email === args.email);
      case 'find_user_id_by_name_zip':
        return idOf(
          ({ name, address }) =>
            name.first_name === args.first_name && name.last_name === args.last_name && address.zip === args.zip,
        );
      case 'get_user_details':
      case 'modify_user_address':
        return users[String(args.user_id)];
      case 'get_order_details':
        return orderOf(args.order_id);
      case 'get_product_details':
        return products[String(args.product_id)];
      case 'get_item_details':
        return Object.values(products).flatMap(({ variants }) => variants[String(args.item_id)] ?? [])[0];
      case 'list_all_product_types':
        return Object.entries(products).map(([product_id, { name }]) => ({ product_id, name }));
      case 'calculate':
      case 'transfer_to_human_agents':
        return { noted: true };
      default:
        return changeOrder(tool, args);
    }
  }
  return { run, writes };
}
