/** Makes the user's checkout filters work for a worktree. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { singleQuoted } from "../text.ts";
import { askGit } from "./run.ts";

/** Settings that our git calls in a worktree read. */
export const filtersFileOf = (gitDir: string): string => join(gitDir, "filters");

/**
 * Each filter is run from the user's checkout. There it finds its key, as git-crypt must, and its script, which a
 * worktree may lack or may have changed.
 */
export async function writeFilters(checkout: string, gitDir: string): Promise<void> {
  const listing = await askGit(checkout, ["config", "-z", "--get-regexp", String.raw`^filter\.`]);
  const filters = [...(listing ?? "").matchAll(/(?<=^|\0)filter\.(.+?)\.(smudge|clean|process)\n([^\0]+)/g)];
  const place = singleQuoted(checkout);
  const sections = filters.map(([, name, kind, command]) => {
    // Git puts the file's name for %f, but not in a long-running filter's command.
    const enter = `cd ${kind === "process" ? place : place.replaceAll("%", "%%")} || exit`;
    const moved = `${enter}; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_CONFIG_PARAMETERS; ${command}`;
    return `[filter ${JSON.stringify(name)}]\n${kind} = ${JSON.stringify(moved)}\n`;
  });
  writeFileSync(filtersFileOf(gitDir), sections.join(""));
}
