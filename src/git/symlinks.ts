import { gitFields } from "./run.ts";

/** The symlinks that came with a repository or its submodules, relative to its top. */
export async function trackedSymlinks(top: string): Promise<string[]> {
  const entries = await gitFields(top, ["ls-files", "-z", "--stage", "--recurse-submodules"]);
  return entries.filter((entry) => entry.startsWith("120000")).map((entry) => entry.slice(entry.indexOf("\t") + 1));
}
