import { join, relative } from "node:path";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { checkOutFolder, rewind, touchedFiles } from "../../git/experiment.ts";
import { readBlobs } from "../../git/objects.ts";
import type { Project } from "../../notes/project.ts";
import { LIMITS } from "../../limits.ts";
import { plainPath } from "../evidence/files.ts";
import { removeAll } from "../machine/folders.ts";
import { entryAt, realPath } from "../machine/paths.ts";
import { DROPPINGS, type Worktree } from "../machine/worktree.ts";
import { decode } from "../../text.ts";
import { editBytes, redactText } from "./redact.ts";

/**
 * Makes the dreamer's work one commit on top of `start`, and gives it; or `start`, where nothing changed. Left out are
 * the dreamer's own commits, its edits to the shadow, secrets that it wrote, and new files past the size limit.
 */
export async function commitExperiment(
  project: Project,
  worktree: Worktree,
  start: string,
  message: string,
): Promise<string> {
  const { top, path } = worktree;
  const shadow = join(path, SHADOW_FOLDER);
  await rewind(worktree, start);
  // If a parent folder had become a link, the removal would delete files elsewhere.
  if (realPath(path) === path) await removeAll(shadow);
  await checkOutFolder(worktree, relative(top, shadow));

  const files = (await touchedFiles(worktree, DROPPINGS)).filter((file) => {
    const plain = plainPath(top, file);
    return plain && entryAt(plain)?.isFile;
  });
  const nameAtStart = (file: string) => `${start}:${file}`;
  const before = await readBlobs(worktree.checkout, files.filter((file) => !file.includes("\n")).map(nameAtStart));
  for (const file of new Set(files)) await scrub(project, top, file, before.get(nameAtStart(file)) ?? null);
  return await worktree.commit(message);
}

async function scrub(project: Project, top: string, file: string, before: Uint8Array | null): Promise<void> {
  const path = join(top, file);
  const { size, mode } = entryAt(path)!;
  if (!before && size > LIMITS.sourceBytes) {
    project.warn(`${file} is past the size limit of a source file, and was left off the dream's branch.`);
    return await removeAll(path);
  }
  const bytes = await Deno.readFile(path);
  const clean = await editBytes(bytes, async (text) => {
    const redacted = await redactText(project, text);
    return redacted === text ? text : sparingOldLines(text, redacted, decode(before));
  });
  if (clean === bytes) return;
  // The file may be read-only, or a hard link to one elsewhere.
  await Deno.remove(path);
  await Deno.writeFile(path, clean, { mode: mode! & 0o777 });
}

/** Redacts only the lines that the dream wrote, and leaves those of the user's commit as they are. */
function sparingOldLines(text: string, redacted: string, before: string): string {
  const old = new Set(before.split("\n"));
  const lines = text.split("\n");
  const clean = redacted.split("\n");
  if (lines.every((line) => old.has(line) || redacted.includes(line))) return text;
  return lines.length === clean.length
    ? lines.map((line, at) => old.has(line) ? line : clean[at]).join("\n")
    : redacted;
}
