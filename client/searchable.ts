import type { ConnectionLike } from '@temporalio/client';
import { ATTENTION_ATTRIBUTE, PHASE_ATTRIBUTE } from '../protocol/names.js';

/** Whether the namespace has Errand's search attributes. A query tells, and needs no operator's rights. */
export function isSearchable(
  { workflowService }: Pick<ConnectionLike, 'workflowService'>,
  namespace: string,
): Promise<boolean> {
  const query = `${PHASE_ATTRIBUTE} = 'none' AND ${ATTENTION_ATTRIBUTE} = true`;
  return workflowService.countWorkflowExecutions({ namespace, query }).then(
    () => true,
    () => false,
  );
}
