/** The launcher sets these for our own Deno. They would change how a project's Deno, or an agent's, behaves. */
const OURS = ["DENO_NO_PACKAGE_JSON", "DENO_NO_UPDATE_CHECK"];

/** Git sets these for its hooks and merge drivers. They would point a child at the user's index instead of its own. */
const GIT_LOCATION = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/** The whole environment for a program that we start; pass it with `clearEnv`. */
export function childEnvironment(extra: Record<string, string> = {}): Record<string, string> {
  const env = Deno.env.toObject();
  for (const name of [...OURS, ...GIT_LOCATION]) delete env[name];
  return { ...env, ...extra };
}

const BASE_FOLDERS = { config: ".config", state: ".local/state", data: ".local/share" };

/** Our folder under one of the XDG base directories. */
export function userFolder(kind: keyof typeof BASE_FOLDERS): string {
  const home = Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE") ?? "";
  return `${Deno.env.get(`XDG_${kind.toUpperCase()}_HOME`) || `${home}/${BASE_FOLDERS[kind]}`}/shadow-ls`;
}
