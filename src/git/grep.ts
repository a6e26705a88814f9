import { askGit } from "./run.ts";

/** The text files below a folder, other than ignored ones, with a line that matches an extended regular expression. */
export async function filesMatching(cwd: string, pattern: string, isRepository: boolean): Promise<string[]> {
  const where = isRepository ? ["--untracked", "--no-recurse-submodules"] : ["--no-index", "--exclude-standard"];
  const listing = await askGit(cwd, ["grep", "-l", "-z", "-I", "-E", "--no-color", ...where, "-e", pattern]);
  return listing?.split("\0").filter(Boolean) ?? [];
}
