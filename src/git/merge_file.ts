import { runGit } from "./run.ts";

/** Git's own merge of three files, written over `ours`. Says whether it was clean. */
export async function mergeByLines(
  cwd: string,
  files: { base: string; ours: string; theirs: string },
): Promise<boolean> {
  const labels = ["ours", "base", "theirs"].flatMap((label) => ["-L", label]);
  const args = ["merge-file", ...labels, "--", files.ours, files.base, files.theirs];
  // The exit code counts the conflicts, up to 127.
  return (await runGit(cwd, args, {}, ({ code }) => code < 128)).code === 0;
}
