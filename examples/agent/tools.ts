import { defineTool, ToolFailure, z } from 'errand';

const invoices = [
  { id: 'INV-201', customer: 'ada', item: 'March hosting', euros: 40, status: 'paid' },
  { id: 'INV-202', customer: 'ada', item: 'March hosting', euros: 40, status: 'paid' },
  { id: 'INV-203', customer: 'ben', item: 'Domain name', euros: 12, status: 'paid' },
];

// Who is asking comes from the caller, never from the model. The chat page has no sign-in, so in this demonstration
// a visitor with no `userId` is Ada. A real tool would refuse them.
const invoicesOf = (userId = 'ada') => invoices.filter(({ customer }) => customer === userId);

export const listInvoices = defineTool({
  name: 'listInvoices',
  description: 'List my invoices',
  readOnly: true,
  run: (_args, { userId }) => invoicesOf(userId),
});

export const refundInvoice = defineTool({
  name: 'refundInvoice',
  description: 'Refund an invoice',
  parameters: z.object({
    invoiceId: z
      .string()
      .regex(/^INV-\d+$/)
      .describe('Invoice number'),
  }),
  run({ invoiceId }, { userId }) {
    const invoice = invoicesOf(userId).find(({ id }) => id === invoiceId);
    // A ToolFailure says that nothing changed. After any other error, the outcome of a write is unknown.
    if (invoice?.status !== 'paid') throw new ToolFailure('There is no paid invoice with that number.');
    invoice.status = 'refunded';
    return invoice;
  },
});
