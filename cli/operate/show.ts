import { type ConversationReport, reportOn } from '../../client/operator/look.js';
import { labelled, oneLine, printJson, tableOf, timeOf } from '../../support/print.js';
import type { Context } from '../context.js';
import { callColumns, pushColumns, withinConversation } from './columns.js';

export async function show(context: Context, id: string, { json }: { json?: boolean }): Promise<void> {
  const report = await reportOn(await context.existingStore(), id);
  if (json) printJson(report);
  else console.log(sectionsOf(report).filter(Boolean).join('\n\n'));
}

/** What needs doing comes last, where the terminal leaves it in view. */
function sectionsOf(report: ConversationReport): (string | false)[] {
  const { messages, calls, pushes } = report;
  return [
    messages.map(({ at, role, author, text }) => labelled(`${timeOf(at)} ${author ?? role}`, text)).join('\n'),
    calls.length > 0 && tableOf(calls, withinConversation(callColumns)),
    calls.flatMap(remarksOn).map(oneLine).join('\n'),
    pushes.length > 0 && `Replies that have not been delivered:\n${tableOf(pushes, withinConversation(pushColumns))}`,
    standingOf(report).map(oneLine).join('\n'),
  ];
}

const remarksOn = ({ callId, tool, result, staffNote }: ConversationReport['calls'][number]) => [
  ...(result ? [`Result of ${tool} (${callId}): ${result}`] : []),
  ...(staffNote ? [`Note on ${tool} (${callId}): ${staffNote}`] : []),
];

function standingOf({ id, assistant, owner, phase, tasks, pending, calls }: ConversationReport): string[] {
  const whole = (call: { tool: string; args: object }) => `${call.tool} ${JSON.stringify(call.args)}`;
  return [
    `Conversation: ${id}`,
    ...(assistant === undefined ? [] : [`Assistant: ${assistant}`]),
    ...(owner === undefined ? [] : [`User: ${owner}`]),
    `Phase: ${phase}`,
    ...tasks.map(
      ({ tool, collectedParams: args, missing }) => `Open task: ${whole({ tool, args })} lacks ${missing.join(', ')}`,
    ),
    ...pending.map((call) => `Waits for the ${call.waitingFor}: ${call.callId} ${whole(call)}`),
    ...calls
      .filter(({ status }) => status === 'unknown')
      .flatMap((call) => [
        `Unknown outcome: ${whole(call)}`,
        `    Ask the API whether it happened, then: errand settle ${call.callId} ok|failed`,
      ]),
  ];
}
