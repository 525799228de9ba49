// What the scripted model does in a retail task: it looks up all that a careful agent would, then makes the labelled calls.
import { isDeepStrictEqual } from 'node:util';
import type { Args } from '../../../protocol/reply.js';
import type { Call } from '../arena.js';
import { type Database, isWrite, openShop, type User } from './shop.js';

export interface Task {
  id: string;
  user_scenario: { instructions: { known_info: string; reason_for_call: string; task_instructions: string } };
  evaluation_criteria: { actions: { name: string; arguments: Args }[] | null };
}

export interface Plan {
  /** The customer's first message. */
  text: string;
  /** Each is one step of the model. */
  lookups: Call[][];
  writes: Call[];
}

export const signInOf = ({ email, name, address }: User, text: string): Call =>
  text.includes(email)
    ? { tool: 'find_user_id_by_email', args: { email } }
    : { tool: 'find_user_id_by_name_zip', args: { ...name, zip: address.zip } };

export function planOf(
  { id, user_scenario: { instructions }, evaluation_criteria: { actions } }: Task,
  db: Database,
): Plan {
  const { known_info: known, reason_for_call, task_instructions } = instructions;
  // Customers leave out the "#" of an order's id.
  const text = [known, reason_for_call, task_instructions].join(' ').replaceAll('#', '');
  const shop = openShop(db);
  const labelled = (actions ?? [])
    .map(({ name, arguments: args }) => ({ tool: name, args }))
    .filter((call) => shop.run(call));

  const user = Object.values(db.users).find(({ user_id, email, name, address }) => {
    const isNamed = known.includes(user_id) || known.includes(`${name.first_name} ${name.last_name}`);
    return known.includes(email) || (isNamed && text.includes(address.zip));
  });
  if (!user) throw new Error(`Task ${id} names no customer of the database.`);

  const writes = labelled.filter(isWrite);
  const newItems = writes.flatMap(({ args }) => args.new_item_ids ?? []).map(String);
  const products = Object.entries(db.products).filter(([, { variants }]) => newItems.some((item) => item in variants));
  const steps: Call[][] = [
    [signInOf(user, text)],
    [
      { tool: 'get_user_details', args: { user_id: user.user_id } },
      { tool: 'list_all_product_types', args: {} },
    ],
    user.orders.map((order_id) => ({ tool: 'get_order_details', args: { order_id } })),
    products.map(([product_id]) => ({ tool: 'get_product_details', args: { product_id } })),
    labelled.filter((call) => !isWrite(call)),
  ];
  const all = steps.flat();
  const isFirst = (call: Call) => all.find((other) => isDeepStrictEqual(other, call)) === call;
  return { text, lookups: steps.map((step) => step.filter(isFirst)).filter((step) => step.length > 0), writes };
}
