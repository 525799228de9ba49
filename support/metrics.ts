import { Registry } from 'prom-client';

/** All metrics of this process. Labels hold names and codes, never an id or a user's text. */
export const registry = new Registry();
