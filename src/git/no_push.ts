/** Makes git itself refuse a push from a worktree, whatever an agent's own settings allow. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { singleQuoted } from "../text.ts";
import type { Linked } from "./worktree.ts";

const folderOf = ({ gitDir }: Linked): string => join(gitDir, "no-push");

/** Every address to push to becomes one that git cannot use. That spares a remote's own `pushurl`, so a hook stops those. */
export function writePushBan(tree: Linked): void {
  const folder = folderOf(tree);
  mkdirSync(folder);
  writeFileSync(join(folder, "pre-push"), '#!/bin/sh\necho "A dream never pushes." >&2\nexit 1\n', { mode: 0o755 });
  writeFileSync(
    join(folder, "config"),
    `[url "a-dream-never-pushes::"]\npushInsteadOf = ""\n[core]\nhooksPath = ${JSON.stringify(folder)}\n`,
  );
}

/**
 * The variable that puts the ban in force, in this worktree alone: a project's tests may push between repositories of
 * their own. The numbered `GIT_CONFIG_KEY_n` would not do, since Codex can withhold variables with KEY in their names.
 */
export function pushBanFor(tree: Linked): Record<string, string> {
  const pattern = tree.gitDir.replace(/[^\w/.-]+/g, "*");
  const setting = `includeIf.gitdir:${pattern}.path=${join(folderOf(tree), "config")}`;
  const own = Deno.env.get("GIT_CONFIG_PARAMETERS") ?? "";
  return { GIT_CONFIG_PARAMETERS: `${own} ${singleQuoted(setting)}`.trim() };
}
