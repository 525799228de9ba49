/** `randomUUID` is missing on plain HTTP, which is how a phone reaches a laptop. */
export const newId = () => [...crypto.getRandomValues(new BigUint64Array(2))].map((part) => part.toString(36)).join('');
