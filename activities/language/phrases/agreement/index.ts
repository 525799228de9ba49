import { en } from './en.js';
import { et } from './et.js';
import { ru } from './ru.js';

export { type Action, any, type Grammar } from './grammar.js';

/** All are read at once, since people say "ok" and "no" whatever language they are writing in. */
export const GRAMMARS = [en, et, ru];
