import { defineConfig, SUGGESTED_MODEL } from 'errand';
import { listInvoices, refundInvoice } from './tools.js';

const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL = SUGGESTED_MODEL } = process.env;
const model = OPENAI_API_KEY || OPENAI_BASE_URL ? { name: OPENAI_MODEL } : undefined;

const LIST =
  'Your invoices:{% for it in result %}\n- {{ it.id }}: {{ it.item }}, €{{ it.euros }}, {{ it.status }}{% endfor %}';

export default defineConfig({
  instructions: 'You handle billing questions. Look at the invoices, and refund one only if it was charged twice.',
  model,
  tools: [listInvoices, refundInvoice],
  overrides: {
    // A read's template ends the turn, and the agent has to go on from the invoices.
    listInvoices: { template: model ? undefined : LIST },
    refundInvoice: { confirm: 'approver', template: 'Invoice {{ result.id }} is refunded: €{{ result.euros }}.' },
  },
  limits: { maxSteps: 8, approvalTtl: '1d' },
});
