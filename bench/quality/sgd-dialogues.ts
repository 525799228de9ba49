// Schema-Guided Dialogue, in Errand's terms: each intent is a tool, and each user turn says what is wanted so far.
import { join } from 'node:path';
import { readText } from '../../support/read-text.js';
import type { Operation } from './catalog.js';
import { readLines } from './data.js';

type Values = Record<string, string>;

export interface Intent extends Operation {
  service: string;
  required: string[];
  /** Of each optional slot. */
  defaults: Values;
}

export interface Exchange {
  text: string;
  /** What the data's own assistant said next. */
  response: string;
  /** The intent that the user is pursuing, with all its values so far. */
  wanted?: { intent: Intent; args: Values };
  /** Set if the data's assistant called it at this point. */
  results?: unknown[];
}

export interface Dialogue {
  id: string;
  intents: Intent[];
  exchanges: Exchange[];
}

interface Service {
  service_name: string;
  slots: { name: string; description: string; is_categorical: boolean; possible_values: string[] }[];
  intents: {
    name: string;
    description: string;
    is_transactional: boolean;
    required_slots: string[];
    optional_slots: Values;
  }[];
}

interface Frame {
  service: string;
  acts: { act: string; slot?: string; values?: string[]; canonical?: string[] }[];
  intent?: string;
  slots?: Record<string, string[]>;
  service_call?: { method: string; parameters: Values };
  service_results?: unknown[];
}

export interface Line {
  id: string;
  services: string[];
  turns: { utterance: string; frames: Frame[] }[];
}

const NO_PREFERENCE = 'dontcare';

function intentsOf({ service_name: service, slots, intents }: Service): Intent[] {
  return intents.map(({ name, description, is_transactional, required_slots: required, optional_slots: defaults }) => {
    const properties = slots
      .filter(({ name }) => required.includes(name) || name in defaults)
      .map(({ name, description, is_categorical, possible_values }) => [
        name,
        { type: 'string', description, enum: is_categorical ? possible_values : undefined },
      ]);
    const parameters = { type: 'object', required, properties: Object.fromEntries(properties) };
    return {
      name: `${service}_${name}`,
      description,
      parameters,
      write: is_transactional,
      service,
      required,
      defaults,
    };
  });
}

function exchangesOf({ turns }: Line, intents: Intent[]): Exchange[] {
  const acts = turns.flatMap(({ frames }) => frames).flatMap(({ acts }) => acts);
  const canonical = new Map(
    acts.flatMap(({ values = [], canonical = [] }) => canonical.map((value, n) => [values[n], value])),
  );

  function wantedIn({ service, intent: method, slots = {}, service_call: call }: Frame): Exchange['wanted'] {
    const intent = intents.find(({ name }) => name === `${service}_${call?.method ?? method}`);
    if (!intent) return undefined;
    const given = Object.entries(slots)
      .filter(
        ([name, [value]]) => value !== NO_PREFERENCE && (intent.required.includes(name) || name in intent.defaults),
      )
      .map(([name, [value]]) => [name, canonical.get(value) ?? value]);
    return { intent, args: call?.parameters ?? Object.fromEntries(given) };
  }

  return turns.flatMap(({ utterance, frames }, n) => {
    const next = turns[n + 1];
    if (n % 2 === 1 || !next) return [];
    const [answer] = next.frames;
    const frame = answer?.service_call ? answer : frames.find(({ service }) => service === answer?.service);
    const results = answer?.service_call && (answer.service_results ?? []);
    return [{ text: utterance, response: next.utterance, wanted: frame && wantedIn(frame), results }];
  });
}

export async function readDialogues(dataFolder: string): Promise<Dialogue[]> {
  const schema: Service[] = JSON.parse(await readText(join(dataFolder, 'sgd/schema.json')));
  const all = schema.flatMap(intentsOf);
  return (await readLines<Line>(dataFolder, 'sgd/dialogues.jsonl')).map((line) => {
    const intents = all.filter(({ service }) => line.services.includes(service));
    return { id: line.id, intents, exchanges: exchangesOf(line, intents) };
  });
}
