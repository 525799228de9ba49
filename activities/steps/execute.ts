// One call, from its last checks to its recorded outcome.

import type { CallOutcome } from '../../protocol/call.js';
import { type Activities, type Executed, type ExecuteRequest, executeKey, type StepRef } from '../../protocol/steps.js';
import { toText } from '../../support/json.js';
import { attachmentReader } from '../calls/attachments.js';
import { type Attempt, type Ending, succeeded } from '../calls/attempt.js';
import { signatureOf } from '../calls/bind.js';
import { read } from '../calls/read.js';
import { write } from '../calls/write.js';
import type { Services } from '../services.js';
import { viewOf } from '../tools/view.js';
import { observeCall } from './observe.js';
import { type Finished, type Running, readTurn, runOnce, SLOW_MS } from './step.js';

/** The most that the model is shown of one result. It has a tool to read on. */
const MAX_VIEW_CHARS = 24_000;

export function createExecute(services: Services): Activities['execute'] {
  return (ref, request) =>
    runOnce(services, { ref, name: executeKey(request) }, async (running) => {
      const began = performance.now();
      const attempt = attemptOf(services, { ref, request, running });
      const ending = await observeCall({ ...ref, ...request.call }, () => carryOut(attempt));
      return finished(attempt, ending, Math.round(performance.now() - began));
    });
}

function attemptOf(
  services: Services,
  { ref, request, running }: { ref: StepRef; request: ExecuteRequest; running: Running },
): Attempt & { running: Running } {
  const { call, owner, context } = request;
  const { callId, tool, args, effect } = call;
  const { conversationId, messageId } = ref;
  const { input, at } = running.opening;
  const by = input.name === 'decision' && input.payload.callId === callId ? input.payload.by : undefined;
  return {
    ...services,
    ref,
    running,
    requireTurn: () => readTurn(services.store, ref),
    call,
    context: {
      callId,
      conversationId,
      messageId,
      userId: owner,
      context,
      signal: running.signal,
      attachment: attachmentReader(services.store, conversationId, running.records),
    },
    record: {
      callId,
      conversationId,
      tool,
      args,
      effect,
      signature: signatureOf(call),
      status: 'waiting',
      cached: false,
      at,
      by,
      messageId,
    },
  };
}

async function carryOut(attempt: Attempt & { running: Running }): Promise<Ending> {
  const { input } = attempt.running.opening;
  if (attempt.call.client) {
    if (attempt.call.effect === 'write') await attempt.store.calls.voidCache(attempt.record.conversationId);
    return succeeded(attempt, { body: toText(input.name === 'result' ? input.payload.result : null) });
  }
  return attempt.call.effect === 'write' ? write(attempt) : read(attempt);
}

function finished(
  { call, record, catalog, config, context, running }: Attempt & { running: Running },
  ending: Ending,
  ms: number,
): Finished<Executed> {
  const { callId, tool, args, effect, builtin } = call;
  const { status, fault, httpStatus, body = '', cached = false, at = record.at } = ending;
  // A token is seldom under two characters, so this is at most about a quarter of the window.
  const maxChars = Math.min(MAX_VIEW_CHARS, (config.model?.contextWindow ?? Infinity) / 2);
  const result = builtin ? body : viewOf(body, { callId, maxChars, builtins: catalog.builtins });
  const view = status === 'ok' ? result || 'Done. The response was empty.' : `${HEADINGS[status]} ${result}`;
  const outcome: CallOutcome = { callId, tool, args, effect, builtin, status, cached, fault, view, fetchedAt: at };

  const { input } = running.opening;
  const wantsOutput = input.name === 'message' && input.payload.outputSchema !== undefined;
  const templated = status === 'ok' && !wantsOutput && catalog.find(tool)?.policy.template !== undefined;
  return {
    result: {
      status,
      httpStatus,
      ...(cached && { cached }),
      ...(templated && { templated }),
      ...(ms > SLOW_MS && { slow: true }),
    },
    record: { kind: 'call', outcome, ms },
    ...(!builtin && {
      call: { ...record, ...ending },
      events: [{ type: 'call', data: { messageId: context.messageId, callId, tool, args, status, cached } }],
    }),
  };
}

const HEADINGS = {
  failed: 'The call failed.',
  denied: 'Not run.',
  skipped: 'Not run.',
  unknown: 'The outcome is unknown, and the call must not be sent again.',
};
