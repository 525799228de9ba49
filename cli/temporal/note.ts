// `errand dev` leaves a note in the data folder, by which other commands find its Temporal and configuration.
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isListening } from '../ports.js';

export interface Note {
  /** Of the `errand dev` that wrote it. */
  pid: number;
  address: string;
  /** Where its Temporal UI is. */
  ui?: string;
  /** The file that its `--config` named. */
  config?: string;
}

const fileIn = (dataDir: string) => join(dataDir, 'dev.json');

/** Returns the function that takes the note away. */
export async function leaveNote(dataDir: string, note: Omit<Note, 'pid'>): Promise<() => Promise<void>> {
  const file = fileIn(dataDir);
  await writeFile(`${file}.new`, JSON.stringify({ pid: process.pid, ...note }));
  await rename(`${file}.new`, file);
  return () => rm(file, { force: true });
}

/** Nothing if there is no note, or if its writer was killed and left it behind. */
export async function readNote(dataDir: string): Promise<Note | undefined> {
  try {
    const note: Note = JSON.parse(await readFile(fileIn(dataDir), 'utf8'));
    process.kill(note.pid, 0);
    return (await isListening(note.address)) ? note : undefined;
  } catch {
    return undefined;
  }
}
