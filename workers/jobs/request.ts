// A request that was answered 202: one poll of its `Location`, or its end when time is up.
import type { Job, JobEnding, RequestJob } from '../../protocol/job.js';
import type { Catalog } from '../../protocol/tool.js';
import { log } from '../../support/log.js';
import { clip } from '../../support/text.js';
import type { Looked } from './watching.js';

/** The pause grows with a job's age, and after faults, to at most this many times `finish.poll`. */
const MAX_BACKOFF = 10;
const MAX_DETAIL_CHARS = 1000;

const OVERDUE: JobEnding = {
  status: 'unknown',
  fault: 'timeout',
  body: 'The API accepted it, but has not said in time how it ended.',
};

export async function pollRequest(
  { catalog, signal }: { catalog: Catalog; signal: AbortSignal },
  job: Job,
  work: RequestJob,
): Promise<Looked> {
  const { call, conversationId, startedAt } = job;
  const { location, deadline, notBefore = 0, userId, context } = work;
  const tool = catalog.find(call.tool);
  const poll = tool?.override.finish?.poll;
  const ended = (ending: JobEnding): Looked => [{ ...job, ending }, 0];
  const later = (ms: number, changes?: Partial<RequestJob>): Looked =>
    Date.now() >= deadline
      ? ended(OVERDUE)
      : [{ ...job, work: { ...work, ...changes } }, Math.min(ms, deadline - Date.now())];

  if (!location) return later(Infinity);
  if (notBefore > Date.now()) return later(notBefore - Date.now());
  // During a deploy, another worker may have the tool that this one lacks.
  if (!tool?.follow || !tool.jobStatus || poll === undefined) return later(60_000);

  const { callId } = call;
  const attachment = async () => undefined;
  const answer = await tool.follow(location, { callId, conversationId, userId, context, signal, attachment });
  signal.throwIfAborted();
  if (answer.ok) {
    const status = await tool.jobStatus(answer);
    if (status === 'ok') return ended({ status, body: answer.body });
    if (status === 'failed') return ended({ status, fault: 'reported', body: clip(answer.body, MAX_DETAIL_CHARS) });
  } else {
    const { kind, httpStatus } = answer.fault;
    log.warn({ conversationId, callId, tool: tool.name, fault: kind, httpStatus }, 'A poll failed');
  }

  const { retryAfterMs = 0 } = answer.ok ? answer : answer.fault;
  const faults = answer.ok ? 0 : (work.faults ?? 0) + 1;
  const backoff = Math.min(Math.max(poll * 2 ** faults, (Date.now() - startedAt) / 10), poll * MAX_BACKOFF);
  return later(Math.max(backoff, retryAfterMs), { faults, notBefore: Date.now() + retryAfterMs });
}
