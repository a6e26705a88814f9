import { askGit } from "./run.ts";

/** The text files below a folder, other than ignored ones, with a line that matches an extended regular expression. */
export async function filesMatching(cwd: string, pattern: string, isRepository: boolean): Promise<string[]> {
  const where = isRepository ? ["--untracked", "--no-recurse-submodules"] : ["--no-index", "--exclude-standard"];
  const listing = await askGit(cwd, ["grep", "-l", "-z", "-I", "-E", "--no-color", ...where, "-e", pattern]);
  return listing?.split("\0").filter(Boolean) ?? [];
}

/** The files in some places below a folder that hold any of some texts, whether or not git tracks or ignores them. */
export async function filesContaining(cwd: string, texts: string[], places: string[]): Promise<string[]> {
  const options = "--no-index --no-recurse-submodules --no-full-name --no-color -l -z -a -F".split(" ");
  const listing = await askGit(cwd, ["grep", ...options, ...texts.flatMap((text) => ["-e", text]), "--", ...places]);
  return listing?.split("\0").filter(Boolean) ?? [];
}
