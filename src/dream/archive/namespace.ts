import { basename, dirname } from "node:path";
import { UserError } from "../../errors.ts";
import { readIfThere } from "../../files.ts";
import type { Shadow } from "../../store/shadow.ts";

export { BRANCH_FOLDER, branchOf, parseBranch } from "../../format/dream_branch.ts";

/** The middle of `dream/<namespace>/<id>`, found where ShadowFrog finds it, so that the two see the same branches. */
export function namespaceOf({ root, git }: Shadow, given?: string): string {
  const top = git?.top ?? root;
  const named = given || Deno.env.get("DREAM_NAMESPACE") || fromTaskInfo(top) || fromDotEnv(top);
  if (named && isNamespace(named)) return named;
  if (named) {
    throw new UserError(`${JSON.stringify(named)} cannot be a dream namespace; use letters, digits, _, - and dots.`);
  }
  // Every worktree of a repository shares its branches, and so the main checkout's name.
  const folder = basename(git && basename(git.commonDir) === ".git" ? dirname(git.commonDir) : top);
  return isNamespace(folder) ? folder : folder.replace(/\W+/g, "-").replace(/^-|-$/g, "") || "project";
}

export function isNamespace(name: string): boolean {
  return /^[\w-][\w.-]*$/.test(name) && !/\.\.|\.lock$/.test(name);
}

function fromTaskInfo(top: string): string | null {
  try {
    const name = JSON.parse(readIfThere(`${top}/TASK_INFO.json`) ?? "{}").dream_namespace;
    return typeof name === "string" ? name.trim() : null;
  } catch {
    return null;
  }
}

function fromDotEnv(top: string): string | undefined {
  const line = /^\s*(?:export\s+)?DREAM_NAMESPACE\s*=[ \t]*(["']?)(.*?)\1(?:[ \t]+#.*)?[ \t]*$/m;
  return line.exec(readIfThere(`${top}/.env`) ?? "")?.[2];
}
