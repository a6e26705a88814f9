/** What an agent changed, sorted into code and tests, so that either can be tried without the other. */
import { basename, extname, relative } from "node:path";
import { isTest as looksLikeTest } from "../../code/fixes/files.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { changesBetween, commitOver, type FileChange, storeBlob } from "../../git/compose.ts";
import { readBlobs } from "../../git/objects.ts";
import type { Repository } from "../../git/worktree.ts";
import { decodeWithBom } from "../../text.ts";

/** A file's code and its tests. Only Rust has both in one file. */
export interface Parts {
  code: string;
  tests: string;
}

export interface Edit extends FileChange {
  /** From the shadow's root. */
  file: string;
  isTest: boolean;
  old: Parts;
  now: Parts;
}

export interface Change {
  top: string;
  base: string;
  edits: Edit[];
}

const TEST_AIDS = /(?:^|\/)(?:__mocks__|__snapshots__)\//;
const RUST_TESTS = /^#\[cfg\(test\)\]\s*mod \w+\s*\{/m;
const SCRATCH =
  /(?:^|[/._-])(?:probes?|repro|scratch|debug|tmp|temp|result)(?:[/._\d-]|$)|\.(?:orig|rej|bak|log|out)$/i;
const SUBMODULE = "160000";

/** Whatever they are called, the files that the test command names are tests, and the note's own file is code. */
export async function readChange(
  { checkout: top, prefix }: Repository,
  base: string,
  tip: string,
  { runners = [], noted }: { runners?: string[]; noted?: string } = {},
): Promise<Change> {
  const changes = (await changesBetween(top, base, tip))
    .filter(({ path, after }) => !path.split("/").includes(SHADOW_FOLDER) && after?.mode !== SUBMODULE);
  const versions = changes.flatMap(({ before, after }) => [before, after]);
  const blobs = await readBlobs(top, versions.flatMap((each) => each && each.mode !== SUBMODULE ? each.blob : []));
  const edits = changes.map((change) => {
    const file = relative(`/${prefix}`, `/${change.path}`);
    const isTest = file !== noted && (looksLikeTest(file) || TEST_AIDS.test(file) || runners.includes(file));
    const [old, now] = [change.before, change.after].map((version) => {
      const text = decodeWithBom(version && blobs.get(version.blob));
      const at = isTest ? 0 : file.endsWith(".rs") ? RUST_TESTS.exec(text)?.index ?? text.length : text.length;
      return { code: text.slice(0, at), tests: text.slice(at) };
    });
    return { ...change, file, isTest, old, now };
  });
  return { top, base, edits };
}

/** Leaves out a probe's files, copies of them, and new scratch files that nothing else in the change refers to. */
export function withoutLeftovers(change: Change, probeFiles: Record<string, string>): Change {
  const textOf = ({ now }: Edit) => now.code + now.tests;
  const isProbe = (edit: Edit) =>
    Object.hasOwn(probeFiles, edit.file) || Object.values(probeFiles).includes(textOf(edit));
  const looksLikeScratch = (edit: Edit) => !edit.before && !edit.isTest && SCRATCH.test(edit.file);
  const rest = change.edits.filter((edit) => edit.before || !isProbe(edit) || textOf(edit) === "");
  const lasting = rest.filter((edit) => !looksLikeScratch(edit));
  const isUsed = ({ file }: Edit) => {
    const stem = new RegExp(
      `(?:import|require|from|mod|include)\\b.*\\b${RegExp.escape(basename(file, extname(file)))}\\b`,
    );
    return lasting.some((other) => stem.test(textOf(other)) || textOf(other).includes(basename(file)));
  };
  return { ...change, edits: rest.filter((edit) => lasting.includes(edit) || isUsed(edit)) };
}

export function changes({ edits }: Change, part: keyof Parts): Edit[] {
  return edits.filter(({ isTest, old, now }) => (part === "tests") === isTest || old[part] !== now[part])
    .filter(({ isTest, old, now }) => isTest || old.tests === now.tests || old[part].trim() !== now[part].trim());
}

/** The lines of one part that a change brings. */
export function addedLines({ old, now }: Edit, part: keyof Parts): string[] {
  const known = Map.groupBy(old[part].split("\n"), (line) => line.trim());
  return now[part].split("\n").map((line) => line.trim()).filter((line) => known.get(line)?.pop() === undefined);
}

/** A commit that no ref names, with the whole change or with one part of it. */
export async function commitOf({ top, base, edits }: Change, only?: keyof Parts): Promise<string> {
  const files = await Promise.all(edits.map(async ({ path, after, isTest, old, now }) => {
    if (only === undefined) return [{ path, after }];
    if (isTest || !after || old.tests === now.tests) return (only === "tests") === isTest ? [{ path, after }] : [];
    const text = only === "tests" ? old.code + now.tests : now.code + old.tests;
    return [{ path, after: { mode: after.mode, blob: await storeBlob(top, text) } }];
  }));
  return await commitOver(top, base, files.flat(), "A change to try");
}
