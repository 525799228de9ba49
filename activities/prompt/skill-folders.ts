// Reads skills from disk: a folder with a SKILL.md, whose front matter names and describes it.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, posix, resolve } from 'node:path';
import { z } from 'zod';
import { configReads } from '../../support/config-reads.js';
import { messageOf, UsageError } from '../../support/errors.js';
import { readText } from '../../support/read-text.js';

export interface Skill {
  /** In lower case. */
  name: string;
  description: string;
  body: string;
  folder: string;
  /** Its other files, relative to `folder`. */
  files: string[];
}

const SKILL_FILE = 'SKILL.md';
const FRONT_MATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)$/s;

const frontMatterSchema = z.object({
  name: z.string().regex(/^[\p{L}\d_-]{1,64}$/u, 'must be at most 64 letters, digits, hyphens and underscores'),
  description: z.string('is needed: it tells the model when to load the skill').trim().min(1).max(1024),
});

/** By name, in a fixed order. */
export async function readSkills(paths: string[], dir: string): Promise<Map<string, Skill>> {
  const folders = await Promise.all(paths.map((path) => skillFoldersIn(resolve(dir, path))));
  const skills = new Map<string, Skill>();
  for (const skill of await Promise.all([...new Set(folders.flat())].map(readSkill))) {
    const twin = skills.get(skill.name);
    if (twin) throw new UsageError(`Two skills are named "${skill.name}": ${twin.folder} and ${skill.folder}.`);
    skills.set(skill.name, skill);
  }
  return skills;
}

/** Reads only a file that was listed, so the model cannot leave the skill's folder. */
export function readSkillFile({ folder, files }: Skill, file: string): Promise<string> {
  if (files.includes(posix.normalize(file))) return readText(join(folder, file));
  throw new Error(`The skill has no such file. It has: ${files.join(', ') || 'none'}.`);
}

function isSkill(folder: string): boolean {
  const path = join(folder, SKILL_FILE);
  configReads.emit('path', path);
  return existsSync(path);
}

async function skillFoldersIn(path: string): Promise<string[]> {
  if (isSkill(path)) return [path];
  configReads.emit('path', path);
  const names = await readdir(path).catch((cause: unknown) => {
    throw new UsageError(`Cannot read the skills folder ${path}: ${messageOf(cause)}`, { cause });
  });
  const folders = names.map((name) => join(path, name)).filter(isSkill);
  if (folders.length === 0) throw new UsageError(`Neither ${path} nor a folder in it has a ${SKILL_FILE}.`);
  return folders.sort();
}

async function readSkill(folder: string): Promise<Skill> {
  const path = join(folder, SKILL_FILE);
  const text = (await readText(path)).replace(/\r\n?/g, '\n').trimStart();
  const [, head, body = ''] = FRONT_MATTER.exec(text) ?? [];
  if (head === undefined) throw new UsageError(`${path} must begin with a description between two lines of ---.`);

  const { parseDocument } = await import('yaml');
  const yaml = parseDocument(head, { schema: 'failsafe' });
  if (yaml.errors[0]) throw new UsageError(`The front matter of ${path} is not YAML. ${yaml.errors[0].message}`);
  const fields = frontMatterSchema.safeParse({ name: basename(folder), ...yaml.toJS() });
  if (!fields.success) throw new UsageError(`The front matter of ${path} is wrong.\n${z.prettifyError(fields.error)}`);

  return {
    name: fields.data.name.toLowerCase(),
    description: fields.data.description.replace(/\s+/g, ' '),
    body: body.trim(),
    folder,
    files: (await filesIn(folder)).filter((file) => file !== SKILL_FILE).sort(),
  };
}

/** Without hidden files, which may hold secrets, and links, which may lead outside. */
async function filesIn(folder: string): Promise<string[]> {
  configReads.emit('path', folder);
  const entries = await readdir(folder, { withFileTypes: true });
  const files = entries
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .map(async (entry) => {
      if (!entry.isDirectory()) return entry.isFile() ? [entry.name] : [];
      return (await filesIn(join(folder, entry.name))).map((file) => `${entry.name}/${file}`);
    });
  return (await Promise.all(files)).flat();
}
