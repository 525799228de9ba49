// Skills are instructions that the model is shown only once it, or the user, asks for them.
import type { Config } from '../../protocol/config/index.js';
import { builtinTool } from '../tools/builtin.js';
import { readSkillFile, readSkills, type Skill } from './skill-folders.js';
import type { Note, PromptSource } from './source.js';
import { entriesSoFar, type TurnContext } from './turn-context.js';

const KEY = 'skill:';

export async function loadSkills({ skills: folders, dir }: Config): Promise<PromptSource | undefined> {
  if (folders.length === 0) return undefined;
  const skills = await readSkills(folders, dir);
  const system = [
    'Skills are instructions for certain jobs. Before you do such a job, call the tool that loads its skill.',
    ...[...skills.values()].map(({ name, description }) => `- ${name}: ${description}`),
  ].join('\n');
  const recall = (key: string) => {
    const skill = key.startsWith(KEY) ? skills.get(key.slice(KEY.length)) : undefined;
    return skill && `The user chose the skill /${skill.name}. Follow it from here on:\n${contentOf(skill)}`;
  };
  const noteOn = (key: string): Note | [] => {
    const text = recall(key);
    return text ? { key, text, revocable: true } : [];
  };

  return {
    tools: [loadSkillTool(skills)],
    text: (turn) => ({ system, recall, notes: commandsOf(turn).flatMap((name) => noteOn(KEY + name)) }),
  };
}

/** The `/name`s that began the user's messages. A skill stays in force for as long as its message is in the prompt. */
function commandsOf(turn: TurnContext): string[] {
  const names = entriesSoFar(turn)
    .filter(({ role }) => role === 'user')
    .flatMap(({ text }) => /^\s*\/([\p{L}\d_-]+)/u.exec(text)?.[1]?.toLowerCase() ?? []);
  return [...new Set(names)];
}

const contentOf = ({ body, files }: Skill) =>
  files.length === 0 ? body : `${body}\n\nFiles of this skill, which you can load too: ${files.join(', ')}`;

function loadSkillTool(skills: Map<string, Skill>) {
  return builtinTool({
    name: 'load_skill',
    description: "Loads a skill's instructions, or one of its files.",
    parameters: {
      type: 'object',
      properties: {
        name: { type: 'string', description: 'The name of the skill.' },
        file: { type: 'string', description: 'A file that the skill lists. Leave it out for the instructions.' },
      },
      required: ['name'],
    },
    run({ name, file }) {
      const skill = skills.get(String(name).toLowerCase());
      if (!skill) throw new Error(`There is no such skill. The skills are: ${[...skills.keys()].join(', ')}.`);
      return file ? readSkillFile(skill, String(file)) : contentOf(skill);
    },
  });
}
