// Private values, and the marks that stand for them.
import type { Args } from './reply.js';

/** As a regular expression. */
export const ANY_KIND = String.raw`[a-zA-Z]\w{0,39}`;

/** Matches the marks of these kinds, such as `[card#1]`. */
export const marksOf = (kinds: string[]) => new RegExp(String.raw`\[(?:${kinds.join('|')})#\d{1,9}\]`, 'g');

export const kindOfMark = (mark: string) => mark.slice(1, mark.indexOf('#'));

/** The values that one signal or result brought into a conversation. They are erased together. */
export interface Batch {
  /** Counts a conversation's batches from 1. */
  position: number;
  /** How many marks of each kind the conversation has had so far. It outlives the values, so that no mark is used twice. */
  counts: Record<string, number>;
  /** Its values are in the conversation's context, and stay for as long as the conversation does. */
  lasting: boolean;
  /** By their marks. Empty once they are erased. */
  values: Record<string, string>;
}

/** Kept apart from all else of a conversation, and encrypted if the store has a key. `ttl` is in milliseconds. */
export interface PrivateValues {
  /** In order. */
  of(conversationId: string): Promise<Batch[]>;
  /**
   * False, with nothing changed, if another batch has taken its position. Unless the batch `mayBegin` a conversation,
   * nothing is kept for one that has been forgotten.
   */
  add(conversationId: string, batch: Batch, options: { ttl: number; mayBegin: boolean }): Promise<boolean>;
  /**
   * What to store in place of a plain hash that may cover a private value, since a card has few enough digits to be
   * guessed from one. The first is keyed if the store has a key, and slow to compute in any case. The others are what
   * the first was under older keys, or with none.
   */
  digestsOf(hash: string): Promise<[string, ...string[]]>;
  /** Starts the time of these batches anew. */
  renew(conversationId: string, positions: number[], ttl: number): Promise<void>;
}

/** Marks in a call's arguments that cannot be sent, each by the keys down to it. */
export interface MarkFaults {
  /** Its value breaks its parameter's schema. */
  invalid: string[][];
  /** It is the whole of a parameter that does not take it, so the API would get a wrong value. */
  misplaced: string[][];
  /** Its value has been erased, there never was one, or the proposer has only guessed the mark. */
  erased: string[][];
}

/** What the steps of a turn, which handle only marks, need to know of the values. */
export interface Privacy {
  /** `isGiven` says whether the proposer can know a mark. That of a withheld result has a value too. */
  faultsIn(
    conversationId: string,
    tool: string,
    args: Args,
    isGiven: (mark: string) => Promise<boolean>,
  ): Promise<MarkFaults>;
  /** Gives a function that turns a text with marks into what the user reads. */
  shower(conversationId: string): Promise<(text: string) => string>;
}
