/** Which files get a shadow. */
import { statOf } from "../../files.ts";
import { IGNORE_PATH, INDEX_PATH, isSafePath, languageOf, SHADOW_FOLDER, STATE_PATH } from "../../format/paths.ts";
import { DEFAULT_IGNORE } from "../../format/scaffold.ts";
import { listFiles } from "../../git/tree.ts";
import { hash } from "../../hash.ts";
import { lazy } from "../../lazy.ts";
import type { Shadow, ShadowReader } from "../../store/shadow.ts";
import type { Project } from "../../notes/project.ts";

/** The files that a full shadow covers, sorted: those in a known language that neither git nor `.shadowignore` ignores. */
export async function sourceFiles({ shadow }: Pick<Project, "shadow">): Promise<string[]> {
  return await amongSources(shadow, await allFiles(shadow));
}

/** Every file of the project that git does not ignore, in any language. */
export async function allFiles(shadow: Shadow): Promise<string[]> {
  const listed = shadow.git ? await listFiles(shadow.root, `${SHADOW_FOLDER}/`) : await walk(shadow.root);
  return listed.filter((file) => !`/${file}`.includes(`/${SHADOW_FOLDER}/`) && isSafePath(file));
}

/** Those of some files that get a shadow. */
export async function amongSources(shadow: Shadow, files: string[]): Promise<string[]> {
  const rules = shadow.read(IGNORE_PATH) ?? DEFAULT_IGNORE;
  const known = files.filter((file) => languageOf(file) !== null);
  // The answer is kept because the matcher takes longer to load than a small update takes to run.
  const stamp = hash(`${rules}\0${known.join("\0")}`);
  const ignored = new Set(
    shadow.cache.get<string[]>("ignored", "", stamp) ??
      shadow.cache.set("ignored", "", stamp, known.filter(await matcher(rules))),
  );
  const isInPackage = ownShadowTest(shadow.root);
  // A symlink's target has the notes, and a sparse checkout lists files that it does not have.
  const isPlainFile = (file: string) => statOf(`${shadow.root}/${file}`, { follow: false })?.isFile;
  return known.filter((file) => !ignored.has(file) && !isInPackage(file) && isPlainFile(file));
}

/** Whether the shadow has a file only where there is a note, as one that `init` never filled does. */
export function isSparse(reader: ShadowReader): boolean {
  const state = reader.read(STATE_PATH);
  // Not parsed, so that a merge conflict in the file does not change the answer.
  return state === null ? reader.read(INDEX_PATH) === null : /"sparse"\s*:\s*true/.test(state);
}

async function matcher(rules: string): Promise<(path: string) => boolean> {
  const { default: ignore } = await lazy<{ default: typeof import("ignore") }>("ignore", import.meta);
  const compiled = ignore({ ignorecase: false, allowRelativePaths: true }).add(rules.replace(/^\uFEFF/, ""));
  return (path) => compiled.ignores(path);
}

/** Tells whether a path is in a package that has a `.shadow/` of its own. */
export function ownShadowTest(root: string): (path: string) => boolean {
  const answers = new Map([["", false]]);
  return function isInPackage(path: string): boolean {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (!answers.has(folder)) {
      answers.set(folder, isInPackage(folder) || statOf(`${root}/${folder}/${SHADOW_FOLDER}`) !== null);
    }
    return answers.get(folder)!;
  };
}

/** With no git, the files on disk, less what the top `.gitignore` names. */
async function walk(root: string): Promise<string[]> {
  const own = statOf(`${root}/.gitignore`)?.isFile ? Deno.readTextFileSync(`${root}/.gitignore`) : "";
  const isIgnored = await matcher(`${own}\n.git/\n${SHADOW_FOLDER}/\nnode_modules/\n`);
  const files: string[] = [];
  const visit = (prefix: string) => {
    for (const { name, isFile, isDirectory } of Deno.readDirSync(`${root}/${prefix}`)) {
      if (isFile && !isIgnored(prefix + name)) files.push(prefix + name);
      else if (isDirectory && !isIgnored(`${prefix}${name}/`)) visit(`${prefix}${name}/`);
    }
  };
  visit("");
  return files.sort();
}
