// Errand's notes stay where they were first sent, so that a prompt only grows and the provider's cache holds.
import type { Entry, Notes } from '../../protocol/transcript.js';
import type { Note, PromptText } from './source.js';

export const notesOf = (entry: Entry): Notes => (entry.role === 'assistant' ? undefined : entry.notes) ?? {};

/** Stored entries with the text of their revocable notes, and without those that have been revoked. */
export function recalled(entries: Entry[], texts: PromptText[]): Entry[] {
  const recall = (key: string) => texts.map((text) => text.recall?.(key)).find(Boolean);
  return entries.map((entry) => {
    if (entry.role === 'assistant') return entry;
    const { notes = {}, offered, ...rest } = entry;
    const standing = Object.entries(notes).flatMap(([key, stored]) => {
      const text = stored || recall(key);
      return text ? [[key, text]] : [];
    });
    return standing.length > 0 ? { ...rest, notes: Object.fromEntries(standing) } : rest;
  });
}

/** The notes that `shown` lacks. `thisTurn` is the turn so far. */
export function newNotes(notes: Note[], { shown, thisTurn }: { shown: Entry[]; thisTurn: Entry[] }): Note[] {
  const latest = (entries: Entry[]): Notes => Object.assign({}, ...entries.map(notesOf));
  const [said, saidThisTurn] = [latest(shown), latest(thisTurn)];
  return notes.filter(({ key, text, perTurn }) => said[key] !== text || (perTurn && !(key in saidThisTurn)));
}

export const asShown = (notes: Note[]): Notes => Object.fromEntries(notes.map(({ key, text }) => [key, text]));

export const asStored = (notes: Note[]): Notes =>
  Object.fromEntries(notes.map(({ key, text, revocable }) => [key, revocable ? '' : text]));
