export { replayBatch } from './batch.js';
export { conversation } from './conversation.js';
