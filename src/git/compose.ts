/** Takes commits apart by file, and makes new ones of the parts. No checkout and no index of the user's is involved. */
import { git, gitFields, runGit } from "./run.ts";

export interface FileVersion {
  mode: string;
  blob: string;
}

/** A side is null where the file is not there. */
export interface FileChange {
  /** From the top. */
  path: string;
  before: FileVersion | null;
  after: FileVersion | null;
}

const IDENTITY = Object.fromEntries(["AUTHOR", "COMMITTER"].flatMap((who) => [
  [`GIT_${who}_NAME`, "shadow-ls"],
  [`GIT_${who}_EMAIL`, "fix@shadow-ls.invalid"],
]));

export async function changesBetween(top: string, from: string, to: string): Promise<FileChange[]> {
  const fields = await gitFields(top, ["diff-tree", "-r", "-z", "--no-renames", from, to]);
  const version = (mode: string, blob: string) => /^0+$/.test(mode) ? null : { mode, blob };
  return Array.from({ length: fields.length / 2 }, (_, at) => {
    const [oldMode, newMode, oldBlob, newBlob] = fields[2 * at].slice(1).split(" ");
    return { path: fields[2 * at + 1], before: version(oldMode, oldBlob), after: version(newMode, newBlob) };
  });
}

export function storeBlob(top: string, text: string): Promise<string> {
  return git(top, ["hash-object", "-w", "--no-filters", "--stdin"], { stdin: text });
}

/** A commit on top of `parent` in which these files are as `after` has them. No ref names it. */
export async function commitOver(
  top: string,
  parent: string,
  files: Pick<FileChange, "path" | "after">[],
  message: string,
): Promise<string> {
  const folder = await Deno.makeTempDir({ prefix: "shadow-index-" });
  const env = { ...IDENTITY, GIT_INDEX_FILE: `${folder}/index` };
  const gone = { mode: "0", blob: "0".repeat(parent.length) };
  const stdin = files.map(({ path, after }) => `${(after ?? gone).mode} ${(after ?? gone).blob}\t${path}\0`).join("");
  const withIndex = (...args: string[]) => ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", ...args];
  try {
    await git(top, withIndex("read-tree", parent), { env });
    await git(top, withIndex("update-index", "-z", "--index-info"), { env, stdin });
    const tree = await git(top, withIndex("write-tree"), { env });
    return await git(top, ["commit-tree", "--no-gpg-sign", "-p", parent, tree], { env, stdin: message });
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** The patch between two commits, without any shadow. */
export async function codePatch(top: string, from: string, to: string): Promise<Uint8Array> {
  const diff = ["diff-tree", "-p", "--binary", "--no-renames", from, to, "--", ":(exclude,glob)**/.shadow/**"];
  return (await runGit(top, ["--no-literal-pathspecs", ...diff])).stdout;
}

/** Changes a checkout's files, all or none, and not its index. Gives git's objection, or null where it applied. */
export async function applyToFiles(top: string, patch: Uint8Array): Promise<string | null> {
  const { code, stderr } = await runGit(
    top,
    ["apply", "--whitespace=nowarn"],
    { stdin: patch },
    ({ code }) => code < 2,
  );
  return code === 0 ? null : stderr.split("\n")[0].replace(/^error: /, "");
}

/** One that exists is an error. */
export async function branchAt(cwd: string, name: string, commit: string): Promise<void> {
  await git(cwd, ["update-ref", `refs/heads/${name}`, commit, ""], { env: IDENTITY });
}

/** The branches in a folder, local or remote-tracking, that HEAD does not hold. The newest comes first. */
export async function unmergedBranches(
  cwd: string,
  folder: string,
): Promise<{ name: string; tip: string; subject: string }[]> {
  const options = ["--no-merged=HEAD", "--sort=-refname", "--sort=-committerdate"];
  const format = "--format=%(objectname) %(refname:lstrip=2) %(subject)";
  const patterns = [`refs/heads/${folder}/`, `refs/remotes/*/${folder}/**`];
  const listing = await git(cwd, ["for-each-ref", ...options, format, ...patterns]);
  return Array.from(listing.matchAll(/^(\w+) (\S+) (.*)$/gm), ([, tip, name, subject]) => ({ name, tip, subject }));
}

export async function messageOfCommit(cwd: string, commit: string): Promise<string> {
  return (await git(cwd, ["cat-file", "commit", commit])).replace(/^.*?\n\n/s, "");
}
