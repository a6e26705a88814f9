/** A history's two sides of a date: the commit that the branch stood at, and the fixes that came later. */
import { FixHistory, placeFixes } from "../../src/code/fixes/mod.ts";
import { UserError } from "../../src/errors.ts";
import { printAnchor } from "../../src/format/anchor.ts";
import { commitAt } from "../../src/git/log.ts";
import { git } from "../../src/git/run.ts";
import { filesAt } from "../../src/git/survey.ts";
import type { Project } from "../../src/notes/project.ts";

export interface LaterFix {
  commit: string;
  subject: string;
  date: string;
  /** A function that it changed, under its file's name at the cut. */
  anchor: string;
}

/** The last commit of the checked-out branch before a day began, in UTC. */
export async function commitBefore(repo: string, day: string): Promise<string> {
  const time = /^\d{4}-\d\d-\d\d$/.test(day) ? Date.parse(day) : NaN;
  if (Number.isNaN(time)) throw new UserError(`${JSON.stringify(day)} is no date; write it as YYYY-MM-DD.`);
  const commit = await commitAt(repo, "HEAD", time);
  if (!commit) throw new UserError(`${repo} has no commit before ${day}; give a later date.`);
  return commit.id;
}

/** The fixes that `end` has and `cut` has not, once for each function that they changed, the earliest first. */
export async function laterFixes(project: Project, cut: string, end: string): Promise<LaterFix[]> {
  const { shadow: { root }, sources } = project;
  const history = (await FixHistory.at(project, end))!;
  const later = new Set((await git(root, ["rev-list", end, `^${cut}`, "--"])).split("\n"));
  const found: LaterFix[] = [];
  for (const file of (await filesAt(root, cut)).keys()) {
    const name = history.log.nameAfter(cut, file);
    if (!history.log.byFile.get(name)?.some(({ commit }) => later.has(commit))) continue;
    for (const fix of await history.of(name)) {
      const { commit, subject, date, kind } = fix;
      const fixed = kind === "fix" && later.has(commit) && await sources.at(fix.file, fix.after);
      for (const symbol of fixed ? (await placeFixes([fix], fixed))[0].symbols : []) {
        found.push({ commit, subject, date, anchor: printAnchor({ file, symbol }) });
      }
    }
  }
  return found.sort((a, b) => a.date.localeCompare(b.date));
}
