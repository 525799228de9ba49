import pino from 'pino';

/** JSON lines on standard error. Log ids, names and counts: never a user's text, arguments, results or credentials. */
export const log = pino({ level: process.env.ERRAND_LOG_LEVEL ?? 'info', base: undefined }, process.stderr);
