/**
 * Runs git. There is one way to fail: a `GitError` is thrown. Null, false and an empty list are always git's own answer,
 * so nothing in this folder catches that error to give one of them.
 */
import { childEnvironment } from "../environment.ts";
import { GitError, messageOf } from "../errors.ts";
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

/**
 * Paths are never patterns, reading never rewrites the index, nothing prompts, and a repository's own `core.fsmonitor`
 * program does not run. That setting is left empty, since an older git takes "false" for a program's name.
 */
const ARGUMENTS = ["--literal-pathspecs", "-c", "core.quotePath=false", "-c", "core.fsmonitor="];
const ENVIRONMENT = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };

/** Runs git, and throws unless `isAnswer` holds for how it ended. */
export async function runGit(
  cwd: string,
  args: string[],
  { stdin, env, signal }: GitOptions = {},
  isAnswer: (result: GitResult) => boolean = ({ code }) => code === 0,
): Promise<GitResult> {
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
    if (!(error instanceof Deno.errors.NotFound)) throw new GitError(`git could not be started: ${messageOf(error)}`);
    throw new GitError(`git could not be started in ${cwd}; install git, and check that the folder exists.`);
  }
  // Git may exit without reading its input; its exit code then tells the story.
  const feeding = stdin !== undefined && new Blob([stdin as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
  const [ended] = await Promise.all([child.output(), feeding]);
  const result = { code: ended.code, stdout: ended.stdout, stderr: decode(ended.stderr).trim() };
  const command = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
  if (ended.signal) throw new GitError(`it was killed by ${ended.signal}`, command ?? args[0]);
  if (isAnswer(result)) return result;
  // These two also run outside a repository, so they do not say why git refuses one. `rev-parse` does.
  if (command === "diff" || command === "config") await runGit(cwd, ["rev-parse", "--git-dir"], { env });
  throw failureOf(result, command);
}

export function failureOf({ code, stderr }: GitResult, command?: string): GitError {
  return new GitError([...new Set(stderr.split(/\s*\n\s*/))].join(" ") || `exit ${code}`, command);
}

/** Git goes on after some errors, such as an object that it cannot unpack, and then ends as if the answer were "no". */
export function complains({ stderr }: GitResult): boolean {
  return /^(?:error|fatal): /m.test(stderr);
}

/** Git's output, less its last line break. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return textOf(await runGit(cwd, args, options));
}

/** As `git`, for a command that says "no" by exit code 1, which gives null. */
export async function askGit(cwd: string, args: string[], options?: GitOptions): Promise<string | null> {
  const result = await runGit(
    cwd,
    args,
    options,
    (ended) => ended.code === 0 || (ended.code === 1 && !complains(ended)),
  );
  return result.code === 0 ? textOf(result) : null;
}

function textOf({ stdout }: GitResult): string {
  return decode(stdout).replace(/\n$/, "");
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
export async function resolveCommit(cwd: string, revision: string, options?: GitOptions): Promise<string | null> {
  if (!revision || revision.includes("\0")) return null;
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  // A name of something else than a commit draws a complaint too. A damaged object ends with another code.
  const result = await runGit(cwd, args, options, ({ code }) => code <= 1);
  return result.code === 0 ? textOf(result) : null;
}

/** The answer to a question about commits that this clone need not have; null where it lacks one. */
export async function ifKnown<T>(cwd: string, commits: string[], answer: Promise<T>): Promise<T | null> {
  try {
    return await answer;
  } catch (error) {
    for (const commit of commits) if (!await resolveCommit(cwd, commit)) return null;
    throw error;
  }
}
