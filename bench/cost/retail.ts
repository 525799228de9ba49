// τ²-bench's retail domain as an API, and its tasks as dialogues in which the agent makes the reference calls.
import { join } from 'node:path';
import { readText } from '../../support/read-text.js';

type Args = Record<string, unknown>;

export interface Action {
  name: string;
  arguments: Args;
}

interface Task {
  user_scenario: { instructions: { reason_for_call: string; known_info: string } };
  evaluation_criteria: { actions: Action[] | null };
}

interface Database {
  users: Record<string, { user_id: string; email: string; name: { last_name: string }; address: { zip: string } }>;
  orders: Record<string, { user_id: string }>;
  products: Record<string, { name: string; product_id: string; variants: Args }>;
}

/** What the agent does next. A question is answered by `answer`, and a write is explained, agreed to and then made. */
export type Beat =
  { question: string; answer: string } | { read: Action } | { write: Action; explanation: string; answer: string };

export interface Dialogue {
  opening: string;
  beats: Beat[];
  farewell: string;
}

export const isWrite = (name: string) => /^(cancel|exchange|modify|return)_/.test(name);
export const inWords = (name: string) => name.replaceAll('_', ' ');

/** One in three says more than that it agrees, which costs Errand a request that the others do not. */
const AGREEMENTS = ['Yes', 'Yes, please proceed.', 'Yes, go ahead. How long will it take?'];

export async function loadRetail(dataFolder: string) {
  const read = (name: string) => readText(join(dataFolder, 'tau2/retail', name));
  const db: Database = JSON.parse(await read('db.json'));
  const tasks: Task[] = JSON.parse(await read('tasks.json'));
  const dialogues = tasks.map((task, index) => dialogueOf(db, task, AGREEMENTS[index % AGREEMENTS.length] as string));
  const examples = new Map(tasks.flatMap(actionsOf).map(({ name, arguments: args }) => [name, args]));
  const tools = [...examples].map(([name, args]) => ({ name, description: inWords(name), parameters: schemaOf(args) }));
  return { policy: await read('policy.md'), tools, dialogues, run: (action: Action) => resultOf(db, action) };
}

export type Retail = Awaited<ReturnType<typeof loadRetail>>;

const actionsOf = (task: Task) => task.evaluation_criteria.actions ?? [];

function schemaOf(example: Args) {
  const text = { type: 'string' };
  const types = Object.entries(example).map(([key, value]) => [
    key,
    Array.isArray(value) ? { type: 'array', items: text } : text,
  ]);
  return { type: 'object', required: Object.keys(example), properties: Object.fromEntries(types) };
}

const productWith = ({ products }: Database, item: unknown) =>
  Object.values(products).find(({ variants }) => String(item) in variants);

/** A write answers with its record, as the benchmark's do. It changes nothing, since only sizes matter here. */
function resultOf(db: Database, { name, arguments: args }: Action): unknown {
  if (name === 'list_all_product_types') {
    return Object.fromEntries(Object.values(db.products).map((product) => [product.name, product.product_id]));
  }
  if (name.startsWith('find_user')) {
    const fits = (user: Database['users'][string]) =>
      user.email === args.email || (user.name.last_name === args.last_name && user.address.zip === args.zip);
    return Object.values(db.users).find(fits)?.user_id ?? 'Not found';
  }
  const record =
    db.orders[String(args.order_id)] ?? db.users[String(args.user_id)] ?? db.products[String(args.product_id)];
  return record ?? productWith(db, args.item_id)?.variants[String(args.item_id)] ?? 'Done';
}

/** The reads that an agent needs before it can make a write. */
function readsBefore(db: Database, { name, arguments: args }: Action): Action[] {
  if (!isWrite(name)) return [];
  const user_id = args.user_id ?? db.orders[String(args.order_id)]?.user_id;
  const products = [args.new_item_ids ?? []].flat().flatMap((item) => productWith(db, item)?.product_id ?? []);
  return [
    { name: 'get_user_details', arguments: { user_id } },
    ...(args.order_id ? [{ name: 'get_order_details', arguments: { order_id: args.order_id } }] : []),
    ...products.map((product_id) => ({ name: 'get_product_details', arguments: { product_id } })),
  ];
}

/** The customer says who they are when asked, and then whatever value the agent needs and has not seen. */
function dialogueOf(db: Database, task: Task, agreement: string): Dialogue {
  const { reason_for_call: opening, known_info: identity } = task.user_scenario.instructions;
  const beats: Beat[] = [
    { question: 'I can help with that. What is your e-mail address, or your name and zip code?', answer: identity },
  ];
  const actions = actionsOf(task)
    .filter(({ name }) => !name.startsWith('transfer'))
    .flatMap((action) => [...readsBefore(db, action), action]);
  let known = `${opening} ${identity}`;
  for (const action of new Map(actions.map((each) => [JSON.stringify([each.name, each.arguments]), each])).values()) {
    const { name, arguments: args } = action;
    const unknown = Object.values(args)
      .flat()
      .filter((value) => !known.includes(String(value)));
    if (unknown.length > 0)
      beats.push({ question: `To ${inWords(name)}, I need more details.`, answer: `It is ${unknown.join(', ')}.` });
    known += ` ${unknown.join(' ')} ${JSON.stringify(resultOf(db, action))}`;
    const details = Object.entries(args).map(([key, value]) => `- ${inWords(key)}: ${[value].flat().join(', ')}`);
    const explanation = `I am about to ${inWords(name)}:\n${details.join('\n')}`;
    beats.push(isWrite(name) ? { write: action, explanation, answer: agreement } : { read: action });
  }
  beats.push({
    question: 'That is done. Is there anything else that I can help with?',
    answer: 'No, that is all for today.',
  });
  return { opening, beats, farewell: 'Goodbye!' };
}

/** JSON as the benchmark's tools write it: Python's default, with a space after each comma and colon. */
export const pythonJson = (value: unknown) =>
  JSON.stringify(value).replace(/("(?:[^"\\]|\\.)*")|[,:]/g, (token, quoted) => quoted ?? `${token} `);
