import { decodeWithBom } from "../text.ts";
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

/** The text that git's merge by lines makes of three texts. */
export async function mergedByLines(cwd: string, texts: Record<"base" | "ours" | "theirs", string>): Promise<string> {
  const folder = await Deno.makeTempDir({ prefix: "shadow-merge-" });
  try {
    for (const [side, text] of Object.entries(texts)) Deno.writeTextFileSync(`${folder}/${side}`, text);
    await mergeByLines(cwd, { base: `${folder}/base`, ours: `${folder}/ours`, theirs: `${folder}/theirs` });
    return decodeWithBom(Deno.readFileSync(`${folder}/ours`));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
