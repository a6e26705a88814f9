/** What is timed at more than one size of repository. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { resolveSymbol } from "../../src/format/anchor.ts";
import { git } from "../../src/git/run.ts";
import { storedAbout } from "../../src/notes/find.ts";
import { mayGuard } from "../../src/notes/guard.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { commitAll, editMethod, FILE_WITHOUT_NOTES, LARGE_FILE, USUAL_FILE } from "./django.ts";
import { LAUNCHER, timeProcess } from "./measure.ts";

const QUERY = "cached queryset returns stale rows";
const CHANGED = [LARGE_FILE, USUAL_FILE, "django/core/paginator.py"];

export const SINCE = "`check --since` with no cache, on a three-file change";

/** The commands that read the whole shadow. The first two find no cache, and leave one for the others. */
export const WHOLE: { what: string; args: string[]; floors?: number; isCold?: true }[] = [
  { what: "`check` with no cache", args: ["check"], isCold: true },
  { what: "`search` with no index", args: ["search", QUERY], isCold: true },
  { what: "`search` for five words", args: ["search", QUERY], floors: 8 },
  { what: "`brief`", args: ["brief", `QuerySet.count in ${LARGE_FILE}: ${QUERY}`] },
  { what: "`check`", args: ["check"], floors: 50 },
  { what: "`status`", args: ["status"] },
  { what: "`list`", args: ["list", "--json"] },
  { what: "`meditate --dry-run`", args: ["meditate", "--dry-run"] },
];

export const SMALL_EDITS = [
  { what: "Hook, a file with no notes", file: FILE_WITHOUT_NOTES, floors: 2 },
  { what: "Hook, denying an edit in a 2,000-line file", file: LARGE_FILE, floors: 4.4 },
];

/** The change is a commit on no branch, so the code is left as it was. The cache is not. */
export async function timeSince(cwd: string, runs: number): Promise<number> {
  await git(cwd, ["checkout", "-qf", "--detach", "main"]);
  try {
    for (const file of CHANGED) editMethod(join(cwd, file));
    await commitAll(cwd, "Edit three files");
    const before = () => rmSync(new Shadow(cwd).cache.folder, { recursive: true, force: true });
    return await timeProcess([LAUNCHER, "check", "--since", "main"], {
      cwd,
      before,
      runs,
      warmUps: 0,
      prints: /stale/,
    });
  } finally {
    await git(cwd, ["checkout", "-qf", "main"]);
  }
}

/** Before each run it commits what the last one wrote, and then a statement in one more method, and a new function. */
export async function timeUpdate(cwd: string, file: string, runs: number): Promise<number> {
  await timeProcess([LAUNCHER, "update"], { cwd, runs: 1, warmUps: 0 });
  const before = async (run: number) => {
    await git(cwd, ["commit", "-qa", "--allow-empty", "--no-verify", "-m", "Update the shadow"]);
    editMethod(join(cwd, file));
    Deno.writeTextFileSync(join(cwd, file), `\n\ndef added_${run}():\n    return ${run}\n`, { append: true });
    await commitAll(cwd, "Edit one file");
  };
  return await timeProcess([LAUNCHER, "update"], { cwd, runs, before });
}

/** The hook on a statement that is added to a guarded method in the middle of a file, or with none to its last function. */
export async function timeSmallEdit(cwd: string, file: string): Promise<number> {
  const project = await openProject(new Shadow(cwd));
  const source = project.sources.get(file)!;
  const { symbols } = await source.outline();
  const guarded = storedAbout(project, file).filter((note) => mayGuard(note) && note.anchor?.file === file)
    .flatMap((note) => resolveSymbol(symbols, note.anchor!.symbol!)).filter(({ kind }) => kind === "method");
  await project.close();
  const { start, end } = (guarded[guarded.length >> 1] ?? symbols.at(-1)).range;
  const old_string = source.text.split("\n").slice(start.line, end.line + 1).join("\n");
  const new_string = `${old_string}\n${" ".repeat(start.character + 4)}print(1)`;
  const tool = { tool_name: "Edit", tool_input: { file_path: join(cwd, file), old_string, new_string } };
  const stdin = () => JSON.stringify({ session_id: crypto.randomUUID(), cwd, hook_event_name: "PreToolUse", ...tool });
  const hook = [LAUNCHER, "hook", "claude"];
  const options = { cwd, stdin, env: { XDG_STATE_HOME: join(cwd, "../state") } };
  // The first runs fill the caches, and may give up.
  await timeProcess(hook, { ...options, runs: 5 });
  return await timeProcess(hook, { ...options, runs: 15, prints: guarded.length > 0 ? /"deny"/ : /^$/ });
}
