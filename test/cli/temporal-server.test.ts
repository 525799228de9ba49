import { Connection } from '@temporalio/client';
import { expect, it } from 'vitest';
import { testTemporal } from '../support/index.js';

it('is ready, with its search attributes, as soon as it has started', async () => {
  const connection = await Connection.connect({ address: (await testTemporal()).address });
  const { customAttributes } = await connection.operatorService.listSearchAttributes({ namespace: 'default' });
  await connection.close();
  expect(Object.keys(customAttributes)).toEqual(expect.arrayContaining(['ErrandPhase', 'ErrandNeedsAttention']));
});
