/** The repository's own settings, in `.git/config`. */
import { askGit, git } from "./run.ts";

export function readConfig(cwd: string, key: string): Promise<string | null> {
  return askGit(cwd, ["config", "--local", "--get", key]);
}

/** The name that the user's next commit would carry, from whichever settings give it. */
export async function userName(cwd: string): Promise<string | null> {
  return Deno.env.get("GIT_AUTHOR_NAME") || await askGit(cwd, ["config", "--get", "user.name"]);
}

export async function writeConfig(cwd: string, key: string, value: string): Promise<void> {
  await git(cwd, ["config", "--local", "--replace-all", key, value]);
}

export async function removeConfigSection(cwd: string, section: string): Promise<void> {
  await git(cwd, ["config", "--local", "--remove-section", section]);
}
