import { defineConfig, SUGGESTED_MODEL } from 'errand';
import { listInvoices, refundInvoice } from './tools.js';

const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL = SUGGESTED_MODEL } = process.env;

export default defineConfig({
  instructions: 'You handle billing questions. Look at the invoices, and refund one only if it was charged twice.',
  model: OPENAI_API_KEY || OPENAI_BASE_URL ? { name: OPENAI_MODEL } : undefined,
  tools: [listInvoices, refundInvoice],
  overrides: {
    refundInvoice: { confirm: 'approver', template: 'Invoice {{ result.id }} is refunded: €{{ result.euros }}.' },
  },
  limits: { maxSteps: 8, approvalTtl: '1d' },
});
