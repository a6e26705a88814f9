import { childEnvironment } from "../environment.ts";
import { UserError } from "../errors.ts";
import { decode } from "../text.ts";

export interface GitOptions {
  stdin?: string | Uint8Array;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

export interface GitResult {
  code: number;
  stdout: Uint8Array;
  stderr: string;
}

/** Git ran, and failed. */
export class GitError extends UserError {}

/**
 * Paths are never patterns, reading never rewrites the index, nothing prompts, and a repository's own `core.fsmonitor`
 * program does not run.
 */
const ARGUMENTS = ["--literal-pathspecs", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false"];
const ENVIRONMENT = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };

/** Runs git, whatever its exit code. */
export async function runGit(cwd: string, args: string[], { stdin, env, signal }: GitOptions = {}): Promise<GitResult> {
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command("git", {
      args: [...ARGUMENTS, ...args],
      cwd,
      clearEnv: true,
      env: childEnvironment({ ...ENVIRONMENT, ...env }),
      stdin: stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
      signal,
    }).spawn();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new GitError(`git could not be started in ${cwd}; install git, and check that the folder exists.`);
  }
  // Git may exit without reading its input; its exit code then tells the story.
  const feeding = stdin !== undefined && new Blob([stdin as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), feeding]);
  return { code, stdout, stderr: decode(stderr).trim() };
}

/** Git's output, less its last line break. A failure is an error in git's own words. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await runGit(cwd, args, options);
  if (code !== 0) throw new GitError(`git ${args[0]} failed: ${stderr.replace(/\s*\n\s*/g, " ") || `exit ${code}`}`);
  return decode(stdout).replace(/\n$/, "");
}

/** As `git`, for questions to which a failure means "no". */
export function tryGit(cwd: string, args: string[], options?: GitOptions): Promise<string | null> {
  return git(cwd, args, options).catch((error) => error instanceof GitError ? null : Promise.reject(error));
}

/** The fields of a command that was given `-z`. */
export async function gitFields(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").filter(Boolean);
}

/** Whether a value read from a file may be given to git as an object id. */
export function isObjectId(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{7,64}$/i.test(value);
}

/** The commit that a revision names, or null. A revision is never read as an option. */
export function resolveCommit(cwd: string, revision: string): Promise<string | null> {
  if (!revision || revision.includes("\0")) return Promise.resolve(null);
  return tryGit(cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}
