// Compares what Errand's prompts cost with a plain loop's, on the same dialogues. The method is in docs/quality.md.
import { program } from 'commander';
import { type Bill, NO_BILL, PRICINGS, withConversation } from './bill.js';
import { plainRequests } from './plain-loop.js';
import { loadRetail, pythonJson } from './retail.js';
import { startErrand } from './through-errand.js';

async function measure(folder: string, { tasks }: { tasks?: number }) {
  const retail = await loadRetail(folder);
  const dialogues = retail.dialogues.slice(0, tasks);
  const plainBill = (toJson: (result: unknown) => string) =>
    dialogues.map((dialogue) => plainRequests(retail, dialogue, toJson)).reduce(withConversation, NO_BILL);
  const plain = [plainBill(pythonJson), plainBill(JSON.stringify)];

  const errand = await startErrand(retail);
  let own = NO_BILL;
  try {
    for (const dialogue of dialogues) own = withConversation(own, await errand.requestsFor(dialogue));
  } finally {
    await errand.stop();
  }

  const row = (...cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`);
  row(`${dialogues.length} dialogues`, 'Errand', 'plain loop', 'plain loop with compact JSON');
  row(...Array(4).fill('---'));
  for (const count of Object.keys(NO_BILL) as (keyof Bill)[]) row(count, ...[own, ...plain].map((bill) => bill[count]));
  for (const [name, price] of Object.entries(PRICINGS)) {
    row(`Errand's cost over it, ${name}`, '', ...plain.map((bill) => (price(own) / price(bill)).toFixed(3)));
  }
}

await program
  .name('npm run cost --')
  .argument('<data-folder>', 'holds tau2/retail')
  .option('--tasks <count>', 'only the first so many', Number)
  .action(measure)
  .parseAsync();
