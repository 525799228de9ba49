import type { Conversation } from '../../../protocol/conversation.js';
import type { Catalog, Tool } from '../../../protocol/tool.js';
import type { Speaker } from '../../language/values/index.js';

/** What the rules know as they read one message. */
export interface Hearing extends Speaker {
  catalog: Catalog;
  conversation: Conversation;
  /** The tools of the open tasks and confirmations. */
  inHand: Tool[];
}
