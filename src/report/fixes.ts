/** The fixes that wait to be merged, each with its message and its patch. */
import { redactValue } from "../dream/archive/redact.ts";
import { readyFixes } from "../dream/fix/ready.ts";
import { codePatch, messageOfCommit } from "../git/compose.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { decode } from "../text.ts";
import type { PageFix } from "./data.ts";
import { cutter } from "./dreams.ts";
import { proseOf } from "./markdown.ts";

export async function pageFixes(project: Project, notes: Note[]): Promise<PageFix[]> {
  const open = notes.filter(({ status }) => status !== "refuted").map(({ id }) => id);
  const fixes: PageFix[] = [];
  for (const { id, branch, commit, title } of await readyFixes(project, open)) {
    const { top } = project.shadow.git!;
    const body = (await messageOfCommit(top, commit)).replace(/^.*\n*/, "");
    const said = await redactValue(project, { title, body, patch: decode(await codePatch(top, `${commit}^`, commit)) });
    const problems: string[] = [];
    const cut = cutter(problems);
    const message = cut("the fix's message", said.body);
    fixes.push({ id, branch, title: proseOf(said.title), message, patch: cut("the fix", said.patch), problems });
  }
  return fixes;
}
