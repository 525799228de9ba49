import { z } from 'zod';
import { duration } from './duration.js';

const count = z.number().int().positive();

export const limitsSchema = z.strictObject({
  maxTurns: count
    .default(5)
    .describe('From this turn on, a stalled dialogue is given up. One more with several tasks.'),
  maxSteps: count.max(500).default(25).describe('Model steps with tools in one turn.'),
  maxCalls: count.max(1000).default(200).describe('Calls in one turn.'),
  taskTtl: duration.prefault('30m').describe('How long an idle task, and its confirmation, stay open.'),
  approvalTtl: duration.prefault('3d').describe('How long a call waits for an approver.'),
  closeAfter: duration
    .prefault('7d')
    .describe('Idle time after which the workflow closes. The next message resumes it.'),
  turnTimeout: duration.prefault('15m').describe('After this, a turn stops all but a write, and replies `error`.'),
  budgetUsd: z.number().positive().optional().describe('Model spend for one conversation in one UTC day.'),
  overBudget: z.enum(['stop', 'warn']).default('stop').describe('`warn` only logs a spent budget.'),
});
