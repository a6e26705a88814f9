/** The change that `--since` aims a campaign at. */
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { changedLines, type LineRange } from "../../git/changed_lines.ts";
import { baseOf } from "../../git/since.ts";
import { filesChangedBetween } from "../../git/survey.ts";
import type { Project } from "../../notes/project.ts";
import { todaysCode } from "../evidence/judge.ts";

export interface Change {
  /** Where the work branched from the revision. */
  since: string;
  /** The commit to dream on: `head`, or one on top of it that holds the uncommitted work. */
  base: string;
  lines: Map<string, LineRange[]>;
}

export async function changeSince({ shadow }: Project, revision: string, head: string): Promise<Change> {
  const since = await baseOf(shadow.git!, revision);
  const today = await todaysCode(shadow.root);
  const uncommitted = await filesChangedBetween(shadow.git!.top, head, today);
  const base = uncommitted!.every((file) => `/${file}`.includes(`/${SHADOW_FOLDER}/`)) ? head : today;
  return { since, base, lines: await changedLines(shadow.root, since, base) };
}
