/** What the operations on fixes share. */
import type { Fix } from "../../dream/fix/run.ts";
import { whyUnfixable } from "../../dream/fix/subject.ts";
import { UserError } from "../../errors.ts";
import { findNote } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import type { Lines, Style } from "./answer.ts";
import type { Context } from "./context.ts";

export async function noteToFix(context: Context, project: Project, id: string): Promise<Note> {
  const note = await findNote(project, id, context.caller.near);
  const objection = whyUnfixable(note);
  if (objection) throw new UserError(objection);
  return note;
}

export function describeOutcome({ id, outcome, branch, title, problem, checks }: Fix, { paint }: Style): Lines {
  if (outcome !== "accepted") return `${paint(outcome === "refused" ? "yellow" : "red", outcome)} ${id}: ${problem}`;
  return [
    `${paint("green", outcome)} ${id}: ${title}`,
    `  on ${branch}`,
    checks.map((check) => paint("dim", `  ${check}`)),
  ];
}

export function howToTake(
  { command }: Style,
  { id = "ID", branch = "BRANCH" }: { id?: string; branch?: string | null } = {},
): string {
  // Where both sides bring the note, git takes its two statuses for a conflict.
  return `Take it with ${command(`fix apply ${id}`)}; or, if its note was committed before the fix was made, ` +
    `with \`git merge ${branch}\`.`;
}
