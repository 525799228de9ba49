// What the Temporal UI shows of a conversation.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openTemporal } from '../../client/workflows.js';
import { workflowIdOf } from '../../protocol/names.js';
import { calls, eventually, type Stage, says, stage } from '../support/index.js';

let errand: Stage;
let temporal: Awaited<ReturnType<typeof openTemporal>>;
beforeAll(async () => {
  errand = await stage({ config: { overrides: { refundOrder: { confirm: 'approver' } } } });
  errand.model.when('Where is', calls('getOrder', { orderId: 'A-1001' }), says('It is packed.'));
  errand.model.when('refund', calls('refundOrder'), says('Refunded.'));
  temporal = await openTemporal(errand.temporal);
});
afterAll(() => Promise.all([temporal.connection.close(), errand.stop()]));

const decoded = (payload) => (payload.data?.length ? JSON.parse(Buffer.from(payload.data).toString()) : null);

async function storyOf({ id }) {
  const handle = temporal.getHandle(workflowIdOf(id));
  // The reply is in the store before the turn's end is in history.
  const details = await eventually(async () => {
    const { currentDetails } = await handle.query('__temporal_workflow_metadata');
    return !currentDetails.includes('working') && currentDetails;
  });
  const { events } = await handle.fetchHistory();
  return {
    details,
    summaries: events.flatMap(({ userMetadata }) => (userMetadata?.summary ? [decoded(userMetadata.summary)] : [])),
    attributes: events
      .flatMap((event) => event.upsertWorkflowSearchAttributesEventAttributes?.searchAttributes.indexedFields ?? [])
      .filter((fields) => 'ErrandPhase' in fields)
      .map(({ ErrandPhase, ErrandNeedsAttention }) => [decoded(ErrandPhase), decoded(ErrandNeedsAttention)]),
  };
}

it('tells what is being collected and awaited, with no value or text', async () => {
  const chat = errand.chat();
  await chat.say('I want a refund');
  expect((await storyOf(chat)).details).toBe('**collecting** after 1 turn\n\n- `refundOrder` needs `orderId`');

  const { pending } = await chat.say('A-1001');
  const story = await storyOf(chat);
  expect(story.details).toMatch(
    new RegExp(`\`refundOrder\` waits for the approver until .* UTC: call \`${pending[0].callId}`),
  );
  expect(story.summaries).toEqual(expect.arrayContaining(['Ask for orderId', 'Wait for the approver (refundOrder)']));
  expect(JSON.stringify(story)).not.toMatch(/A-1001|I want/);
});

it("tells a call's outcome, and why it was tried again", async () => {
  errand.shop.reset();
  errand.shop.on('getOrder', (_request, attempt) => (attempt === 1 ? { status: 503 } : {}));
  const chat = errand.chat();
  await chat.say('Where is A-1001?');
  await chat.say('Where is A-1001 now?');
  expect((await storyOf(chat)).summaries).toEqual(
    expect.arrayContaining([
      'Back off: getOrder → 503',
      expect.stringMatching(/^getOrder → 200\. /),
      expect.stringMatching(/^getOrder → \w+, cached/),
    ]),
  );
});

it('sets the search attributes only when they change', async () => {
  const chat = errand.chat();
  for (const text of ['Hello', 'Hello again', 'I want a refund', 'A-1001']) {
    await chat.say(text);
    await storyOf(chat);
  }
  expect((await storyOf(chat)).attributes).toEqual([
    ['collecting', null],
    ['waiting', true],
  ]);
});

it('holds a conversation in a namespace that lacks the attributes', async () => {
  const namespace = `bare-${randomUUID()}`;
  await temporal.workflowService.registerNamespace({
    namespace,
    workflowExecutionRetentionPeriod: { seconds: 86_400 },
  });
  await eventually(() => temporal.workflowService.countWorkflowExecutions({ namespace }).catch(() => false));
  const bare = await stage({ env: { TEMPORAL_NAMESPACE: namespace }, model: errand.model });
  onTestFinished(bare.stop);

  const chat = bare.chat();
  expect((await chat.say('I want a refund')).kind).toBe('question');
  expect((await chat.say('A-1001')).kind).toBe('confirmation');
});
