/**
 * How well past fixes guard real code: `scripts/deno run -A bench/regressions.ts [--list] REPOSITORY...`.
 * Fixes that git can still take back out of the code at HEAD are undone, and must be named. Then each of the latest
 * commits, merges and reverts aside, is held against the fixes before it.
 */
import ts from "typescript";
import { isOwnCode } from "../src/code/fixes/files.ts";
import { FixHistory, guards, undoneBy } from "../src/code/fixes/mod.ts";
import { Past } from "../src/code/past.ts";
import type { SourceFile } from "../src/code/sources.ts";
import { changesOf } from "../src/git/changes.ts";
import { mergedByLines } from "../src/git/merge_file.ts";
import { git } from "../src/git/run.ts";
import { Shadow } from "../src/store/shadow.ts";
import { outline } from "../src/symbols/mod.ts";
import { decode } from "../src/text.ts";

const FOLLOWING = 400;
const SAMPLE = 100;
const lists = Deno.args.includes("--list");

async function study(repository: string): Promise<string> {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  try {
    await git(root, ["clone", "--quiet", "--shared", "--no-checkout", "--", Deno.realPathSync(repository), "."]);
    const shadow = new Shadow(root);
    const past = new Past(shadow);
    const commits = (await git(root, ["rev-list", "--no-merges", `-${FOLLOWING}`, "HEAD"])).split("\n");
    const read = async (file: string, blob: string | null): Promise<SourceFile> =>
      sourceOf(file, blob ? decode(await past.read(blob)) : "");
    const history = (await FixHistory.at({ shadow, past }))!;
    const { undone, named } = await undoFixes(root, history, past);

    const all = await history.ofAll(history.files());
    let ordinary = 0;
    let warned = 0;
    for (const { id, message, changes } of await changesOf(root, commits)) {
      const edits = await Promise.all(
        changes.filter(({ file }) => isOwnCode(file)).map(async ({ file, was, before, after }) => {
          const [old, now] = await Promise.all([read(was ?? file, before), read(file, after)]);
          return { before: old, after: now };
        }),
      );
      if (edits.length === 0 || /^revert/i.test(message)) continue;
      const known = new Set((await git(root, ["rev-list", `${id}^`])).split("\n"));
      const found = [];
      for (const edit of edits.filter(({ after }) => after.text)) {
        const fixes = all.get(history.log.nameAfter(id, edit.after.file)) ?? [];
        const earlier = fixes.filter((fix) =>
          fix.kind === "fix" && known.has(fix.commit) && !known.has(fix.revertedBy!)
        );
        const hits = await undoneBy(earlier, edit, () => edits.filter((other) => other !== edit));
        found.push(
          ...hits.map(({ fix, range }) =>
            `${fix.commit.slice(0, 7)} ${fix.subject} @ ${fix.file}:${range.start.line + 1}`
          ),
        );
      }
      ordinary++;
      if (found.length > 0) warned++;
      if (lists && found.length > 0) {
        console.error(`warned ${id.slice(0, 7)} ${message.split("\n")[0]}\n  ${found.join("\n  ")}`);
      }
    }
    const share = (part: number, whole: number) => `${part} of ${whole} (${(100 * part / whole).toFixed(1)}%)`;
    return `| ${repository} | ${share(named, undone)} | ${share(warned, ordinary)} |`;
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

/**
 * The candidates come from the log, before any diff is read. Git's own merge undoes them, and tree-sitter says whether
 * that changes code, so a fix that the guard drops or cannot find counts as missed.
 */
async function undoFixes(root: string, history: FixHistory, past: Past): Promise<{ undone: number; named: number }> {
  const logged = [...history.log.byFile].flatMap(([name, fixes]) => fixes.map((fix) => ({ ...fix, name, hunks: [] })));
  const commits = Map.groupBy(
    logged.filter(guards).sort((a, b) => a.commit < b.commit ? -1 : 1),
    ({ commit }) => commit,
  );
  let undone = 0;
  let named = 0;
  for (const [commit, parts] of commits) {
    if (undone === SAMPLE) break;
    const edits = [];
    for (const { name, before, after } of parts) {
      const blob = await past.idAt(history.commit, name);
      if (!blob) continue;
      const [ours, base, theirs] = (await Promise.all([blob, after, before].map((id) => past.read(id)))).map(decode);
      const text = await mergedByLines(root, { ours, base, theirs });
      if (text === ours || /^<{7} ours/m.test(text)) continue;
      const [was, is] = await Promise.all([ours, text].map((version) => outline(name, withoutTypes(name, version))));
      if (was.fingerprint !== is.fingerprint) edits.push({ before: sourceOf(name, ours), after: sourceOf(name, text) });
    }
    if (edits.length < parts.length) continue;
    undone++;
    const hits = [];
    for (const edit of edits) hits.push(...await undoneBy((await history.of(edit.before.file)).filter(guards), edit));
    if (hits.some(({ fix }) => fix.commit === commit)) named++;
    else if (lists) {
      const isKept = (await history.of(parts[0].name)).some((fix) => fix.commit === commit);
      console.error(`${isKept ? "missed" : "dropped"} ${commit.slice(0, 7)} ${parts[0].subject}`);
    }
  }
  return { undone, named };
}

function withoutTypes(fileName: string, text: string): string {
  const compilerOptions = { target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.ESNext, jsx: ts.JsxEmit.Preserve };
  return /\.tsx?$/.test(fileName) ? ts.transpileModule(text, { fileName, compilerOptions }).outputText : text;
}

function sourceOf(file: string, text: string): SourceFile {
  return { file, text, blob: () => Promise.resolve(""), outline: () => outline(file, text) };
}

console.log("| Repository | Undone fixes named | Ordinary commits with a warning |\n|---|---|---|");
for (const repository of Deno.args.filter((word) => word !== "--list")) console.log(await study(repository));
