/** Shows a ready fix, and brings it into the user's files when they ask. */
import { UserError } from "../../errors.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { applyToFiles, changesBetween, codePatch, messageOfCommit } from "../../git/compose.ts";
import { findNote } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { openProject, type Project } from "../../notes/project.ts";
import { decode } from "../../text.ts";
import { markFixed } from "./branch.ts";
import { type ReadyFix, readyFixes } from "./ready.ts";

export async function readyFixOf(project: Project, { id, status }: Note): Promise<ReadyFix> {
  const [fix] = status === "refuted" ? [] : await readyFixes(project, [id]);
  if (fix) return fix;
  throw new UserError(`No fix of note ${id} is waiting; \`shadow-ls fix ${id}\` makes one.`);
}

/** Its message and its patch, as a diff. */
export async function describeFix({ shadow }: Project, { branch, commit }: ReadyFix): Promise<string> {
  const { top } = shadow.git!;
  const [message, patch] = await Promise.all([messageOfCommit(top, commit), codePatch(top, `${commit}^`, commit)]);
  return `${`${branch}: ${message}`.replace(/^/gm, "# ").replace(/ $/gm, "")}\n\n${decode(patch)}`;
}

/** The absolute paths of the code and tests that it changes. */
export async function filesOf({ shadow }: Project, { commit }: ReadyFix): Promise<string[]> {
  const { top } = shadow.git!;
  const paths = (await changesBetween(top, `${commit}^`, commit)).map(({ path }) => path);
  return paths.filter((path) => !path.split("/").includes(SHADOW_FOLDER)).map((path) => `${top}/${path}`);
}

/** Commits nothing. The note is marked in place, since the shadow may have moved on, or be in no commit yet. */
export async function applyFix(project: Project, note: Note, { branch, commit, title }: ReadyFix): Promise<Note> {
  const { top } = project.shadow.git!;
  const objection = await applyToFiles(top, await codePatch(top, `${commit}^`, commit));
  if (objection === null) {
    // An editor's buffers still hold the old code.
    const onDisk = await openProject(project.shadow, { overrides: project.layers.overrides });
    return await findNote(onDisk, note.id).then((now) => markFixed(onDisk, now, title)).finally(onDisk.close);
  }
  throw new UserError(
    `The fix does not fit your files (${objection}), and none was changed; try \`git merge ${branch}\`.`,
  );
}
