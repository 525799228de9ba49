// What the TypeScript snippets in the docs take as given.
declare const defineConfig: typeof import('errand').defineConfig;
declare const z: typeof import('zod').z;
declare const client: import('errand/client').Client;
declare const id: string;
declare const userId: string;
declare const text: string;
declare const bytes: Uint8Array;
declare const view: { append(text: string): void; clear(): void };

declare const secret: string;
declare const rawBody: string;
declare const headers: Record<string, string>;

declare const tokens: { accessTokenFor(userId: string, options: object): Promise<string> };
declare function locate(): Promise<object>;
declare function inStock(part: string, quantity: number): Promise<boolean>;
declare function createReservation(fields: object): Promise<object>;

declare function useChat(options: import('ai').ChatInit<import('ai').UIMessage>): unknown;
declare const DefaultChatTransport: typeof import('ai').DefaultChatTransport;
declare const lastAssistantMessageIsCompleteWithApprovalResponses: typeof import('ai').lastAssistantMessageIsCompleteWithApprovalResponses;
