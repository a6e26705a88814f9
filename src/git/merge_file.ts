import { runGit } from "./run.ts";

/** Git's own merge of three files, written over `ours`. Says whether it was clean. */
export async function mergeByLines(
  cwd: string,
  files: { base: string; ours: string; theirs: string },
): Promise<boolean> {
  const labels = ["ours", "base", "theirs"].flatMap((label) => ["-L", label]);
  return (await runGit(cwd, ["merge-file", ...labels, "--", files.ours, files.base, files.theirs])).code === 0;
}
