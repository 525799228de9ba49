// One attempt at a request, whatever its source: take a slot, prepare, claim, send, and scrub what came back.
import type { CallContext, Fault, Tool, ToolSettings } from '../../protocol/tool.js';
import type { TakeSlot } from '../../support/slots.js';
import { clip } from '../../support/text.js';
import type { Breaker } from './breaker.js';
import type { CredentialSource, Credentials } from './credentials/credentials.js';
import { withDeadline } from './deadline.js';
import { Failure, faultOf, unsent } from './failure.js';
import type { Answer, Send } from './operation.js';

const MAX_DETAIL_LENGTH = 1000;
const MAX_NOTE_LENGTH = 2000;
/** An error must be searched whole for secrets before its start can be shown. A longer one is not worth that. */
const MAX_ERROR_LENGTH = 500_000;

/** What all the attempts of one tool share. */
export interface AttemptOptions {
  settings: ToolSettings;
  credentials: CredentialSource;
  takeSlot: TakeSlot;
  breaker: Breaker;
}

interface Stages<Result> {
  effect: Tool['effect'];
  context: CallContext;
  claim?(): Promise<boolean>;
  prepare(credentials: Credentials): Send | Promise<Send>;
  /** Is given the answer with its credentials removed. */
  conclude(answer: Answer): Promise<Result>;
}

/** Never throws: whatever goes wrong, in any stage, becomes a fault. */
export async function attempt<Result>(
  { settings, credentials, takeSlot, breaker }: AttemptOptions,
  { effect, context, claim = async () => true, prepare, conclude }: Stages<Result>,
): Promise<Result | { ok: false; fault: Fault }> {
  const { timeout } = settings;
  const used: Credentials[] = [];
  const scrub = (text: string) =>
    used.reduce((clean, each) => each.token?.scrub(clean) ?? clean, credentials.scrub(text));
  /** Scrubbed first: a credential cut in half would no longer be recognised. */
  const shortened = async (text: string, length: number) =>
    clip((await context.conceal?.(scrub(text))) ?? scrub(text), length);
  const wantsNewToken = (error: unknown) => faultOf(error).httpStatus === 401 && credentials.refreshes;
  /** Runs work that has no effect. Waiting here takes none of the request's own time. */
  const beforeSending = <Value>(work: (signal: AbortSignal) => Promise<Value>) =>
    withDeadline({ timeout, cancel: context.signal }, work).catch((error: unknown) => Promise.reject(unsent(error)));
  const authorize = async (refused?: Credentials) => {
    const current = await credentials.get({ userId: context.userId, refused });
    used.push(current);
    return current;
  };
  const prepareWith = async (current: Credentials) => [await prepare(current), current] as const;

  async function sendOnce(send: Send, current: Credentials): Promise<Answer> {
    // A claimed write is never aborted by a cancel or a shutdown: its true outcome is worth the wait.
    const cancel = effect === 'read' ? context.signal : undefined;
    let fault: Fault | undefined;
    try {
      return await withDeadline({ timeout, cancel }, (signal) => send(current, signal));
    } catch (error) {
      fault = faultOf(error);
      throw error;
    } finally {
      if (!cancel?.aborted) breaker.record(fault);
    }
  }

  let release: (() => void) | undefined;
  try {
    const [send, first] = await beforeSending(async (signal) => {
      release = await takeSlot(signal);
      breaker.admit();
      const current = await authorize();
      // An MCP server can refuse a token already as its session opens.
      return prepareWith(current).catch(async (error: unknown) =>
        wantsNewToken(error) ? prepareWith(await authorize(current)) : Promise.reject(error),
      );
    });
    if (!(await claim().catch((error: unknown) => Promise.reject(unsent(error))))) {
      throw new Failure('refused', 'Another attempt has claimed this call.');
    }
    const { body, note, location, ...answer } = await sendOnce(send, first).catch(async (error: unknown) =>
      wantsNewToken(error) ? sendOnce(send, await beforeSending(() => authorize(first))) : Promise.reject(error),
    );
    return await conclude({
      ...answer,
      body: scrub(body),
      ...(note && { note: await shortened(note, MAX_NOTE_LENGTH) }),
      ...(location && { location: scrub(location) }),
    });
  } catch (error) {
    const fault = faultOf(error);
    const detail = fault.detail.length > MAX_ERROR_LENGTH ? 'The error is too long to show.' : fault.detail;
    // A 408 is a plain failure, yet no proof that nothing happened.
    const isRepeatable = fault.httpStatus !== 408 || effect === 'read' || settings.idempotent;
    return {
      ok: false,
      fault: {
        ...fault,
        detail: await shortened(detail, MAX_DETAIL_LENGTH),
        mayHaveActed: fault.mayHaveActed && effect === 'write',
        transient: fault.transient && isRepeatable,
      },
    };
  } finally {
    release?.();
  }
}
