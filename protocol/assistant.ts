// Which assistant a conversation belongs to.

/** The name of the assistant that the top level of the configuration describes. Stored state leaves it out. */
export const TOP_LEVEL = 'errand';

export const unlessTopLevel = (assistant: string) => (assistant === TOP_LEVEL ? undefined : assistant);

interface Known {
  conversation?: { turn: number; assistant?: string };
  /** Whether a turn is under way. */
  working?: boolean;
}

/** Nothing until a first signal has been admitted. */
export function assistantOf({ conversation, working }: Known): string | undefined {
  return conversation?.assistant ?? (conversation?.turn || working ? TOP_LEVEL : undefined);
}
