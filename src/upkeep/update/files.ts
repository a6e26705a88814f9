/** Which files get a shadow. */
import { statOf } from "../../files.ts";
import {
  IGNORE_PATH,
  INDEX_PATH,
  isSafePath,
  languageOf,
  SHADOW_FOLDER,
  shadowPathOf,
  STATE_PATH,
} from "../../format/paths.ts";
import { DEFAULT_IGNORE } from "../../format/scaffold.ts";
import { listFiles } from "../../git/tree.ts";
import { hash } from "../../hash.ts";
import { lazy } from "../../lazy.ts";
import { spellingsIn } from "../../store/checkout.ts";
import type { Shadow, ShadowReader } from "../../store/shadow.ts";
import type { Project } from "../../notes/project.ts";

/** The files that a full shadow covers, sorted: those in a known language that neither git nor `.shadowignore` ignores. */
export async function sourceFiles({ shadow, warn }: Pick<Project, "shadow"> & Partial<Project>): Promise<string[]> {
  return await amongSources(shadow, await listAll(shadow), warn);
}

/** Every file of the project that git does not ignore, in any language. */
export async function allFiles(shadow: Shadow): Promise<string[]> {
  return (await listAll(shadow)).filter(isSafePath);
}

async function listAll(shadow: Shadow): Promise<string[]> {
  const listed = shadow.git ? await listFiles(shadow.root, `${SHADOW_FOLDER}/`) : await walk(shadow.root);
  const files = listed.filter((file) => !`/${file}`.includes(`/${SHADOW_FOLDER}/`));
  // Git keeps a file's old name after a rename that changed only its case.
  return shadow.ignoresCase() ? [...new Set(files.map(spellingsIn(shadow.root)))] : files;
}

export function noShadowFor(file: string): string {
  return `${JSON.stringify(file)} is passed over, since its name is too long or cannot be given to a shadow; ` +
    `rename it, or name it in ${SHADOW_FOLDER}/${IGNORE_PATH}.`;
}

/** Those of some files that get a shadow. */
export async function amongSources(shadow: Shadow, files: string[], warn?: Project["warn"]): Promise<string[]> {
  const rules = shadow.read(IGNORE_PATH) ?? DEFAULT_IGNORE;
  const known = files.filter((file) => languageOf(file) !== null);
  // The answer is kept because the matcher takes longer to load than a small update takes to run.
  const stamp = hash(`${rules}\0${known.join("\0")}`);
  const ignored = new Set(
    shadow.cache.get<string[]>("ignored", "", stamp) ??
      shadow.cache.set("ignored", "", stamp, known.filter(await matcher(rules))),
  );
  const isInPackage = ownShadowTest(shadow);
  // A symlink's target has the notes, and a sparse checkout lists files that it does not have.
  const isPlainFile = (file: string) => statOf(`${shadow.root}/${file}`, { follow: false })?.isFile;
  const sources = known.filter((file) => !ignored.has(file) && !isInPackage(file) && isPlainFile(file));
  // The shadow of `a.py` would have the name of the folder that holds the shadows of `a.py.md/`.
  const folders = new Set(
    sources.flatMap((file) => [...file.matchAll(/\.md(?=\/)/g)].map(({ index }) => file.slice(0, index))),
  );
  return sources.filter((file) => {
    const hasName = shadow.canName(shadowPathOf(file)) && !folders.has(file);
    if (!hasName) warn?.(noShadowFor(file));
    return hasName;
  });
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
export function ownShadowTest({ root, checkout }: Shadow): (path: string) => boolean {
  const answers = new Map([["", false]]);
  return function isInPackage(path: string): boolean {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (!answers.has(folder)) {
      const own = `${folder}/${SHADOW_FOLDER}`;
      answers.set(folder, isInPackage(folder) || statOf(`${root}/${own}`) !== null || checkout.isSkipped(own));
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
