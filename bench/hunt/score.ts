/** Holds the notes of a cut repository's dreams against the fixes that came after the cut. */
import { listDreams } from "../../src/dream/archive/list.ts";
import { readManifest } from "../../src/dream/archive/read.ts";
import { Judge } from "../../src/dream/evidence/judge.ts";
import { openSandbox } from "../../src/dream/machine/sandbox.ts";
import type { Receipt } from "../../src/dream/types.ts";
import { UserError } from "../../src/errors.ts";
import { parseAnchor, printAnchor } from "../../src/format/anchor.ts";
import { askGit, git } from "../../src/git/run.ts";
import { renamesBetween } from "../../src/git/undo.ts";
import { openProject, type Project } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { openClone } from "../support/clone.ts";
import { CUT_SETTING } from "./cut.ts";
import { type LaterFix, laterFixes } from "./later.ts";

type Commit = Pick<LaterFix, "commit" | "subject" | "date">;

export interface ScoredNote {
  dream: string;
  anchor: string;
  text: string;
  status: string;
  labels: string[];
  /** The later fixes of its functions. Those after a hit are not tried. */
  candidates: (Commit & { outcome?: string })[];
  /** The fix that its probe holds before, and not after. */
  hit: string | null;
  /** For a bug that is no hit: a later commit, whatever its message, that its probe holds before and not after. */
  endedBy?: Commit;
}

export interface Score {
  cut: string;
  dreams: number;
  laterFixes: number;
  notes: ScoredNote[];
}

export async function score(repo: string, folder: string, log: (line: string) => void): Promise<Score> {
  const cut = await askGit(folder, ["config", "--local", CUT_SETTING]);
  if (!cut) throw new UserError(`${folder} was not made by \`cut\`; give the folder that the dreams ran in.`);
  await using whole = await openClone(repo);
  const end = await git(whole.root, ["rev-parse", "HEAD"]);
  const fixes = await laterFixes(whole.project, cut, end);
  await using cleanup = new AsyncDisposableStack();
  const project = cleanup.adopt(await openProject(new Shadow(folder), { warn: log }), (each) => each.close());
  const dreams = await listDreams(project);
  const judge = await judgeWithFuture(project, whole.root, cleanup);
  const notes: ScoredNote[] = [];
  for (const dream of dreams) {
    for (const note of (await readManifest(project, dream))?.discoveries ?? []) {
      const { text, status, labels, receipt } = note;
      const places = [note.anchor, ...note.also_involves].map((place) => printAnchor(parseAnchor(place)));
      const near = fixes.filter(({ anchor }) => places.includes(anchor));
      const candidates = new Map(near.map(({ commit, subject, date }) => [commit, { commit, subject, date }]));
      const scored: ScoredNote = {
        dream: dream.id,
        anchor: places[0],
        text,
        status,
        labels,
        candidates: [...candidates.values()],
        hit: null,
      };
      notes.push(scored);
      // A note on why the code is right, or on its tests, foretells no fix.
      if (status !== "verified" || !receipt || receipt.failsWithout || receipt.mutations) continue;
      for (const candidate of scored.candidates) {
        log(`${scored.anchor} against ${candidate.commit.slice(0, 7)}`);
        candidate.outcome = await tryAround(judge, folder, receipt, candidate.commit);
        if (candidate.outcome !== "hit") continue;
        scored.hit = candidate.commit;
        break;
      }
      if (scored.hit || !isBug(scored)) continue;
      log(`${scored.anchor} against the rest`);
      scored.endedBy = await findEnd(judge, folder, receipt, end);
    }
  }
  return { cut, dreams: dreams.length, laterFixes: new Set(fixes.map(({ commit }) => commit)).size, notes };
}

export function isBug({ labels }: ScoredNote): boolean {
  return labels.includes("bug") || labels.includes("security");
}

/** Probes need the cut repository's dependencies, so it borrows the later commits until the scoring ends. */
async function judgeWithFuture(project: Project, clone: string, cleanup: AsyncDisposableStack): Promise<Judge> {
  const { shadow, settings: { dream: { sandbox, setupCommand } }, warn } = project;
  const alternates = `${shadow.git!.commonDir}/objects/info/alternates`;
  Deno.writeTextFileSync(alternates, `${clone}/.git/objects\n`);
  cleanup.defer(() => Deno.remove(alternates));
  return cleanup.use(new Judge({ root: shadow.root, sandbox: await openSandbox(sandbox, warn), setupCommand }));
}

/** `hit`, or why it is none. A probe that the fix merely keeps from loading is no hit. */
async function tryAround(judge: Judge, root: string, receipt: Receipt, fix: string): Promise<string> {
  const anchor = await anchorAt(root, receipt, fix);
  const before = await git(root, ["rev-parse", `${fix}^`]);
  const { outcome, reason } = await judge.replay({ ...receipt, anchor, commit: before }, { today: fix });
  return outcome === "refuted" ? "hit" : outcome === "holds" ? "It holds after the fix too." : reason;
}

/** Many a fix is not called one, so this bisects the history for the commit from which a probe no longer holds. */
async function findEnd(judge: Judge, root: string, receipt: Receipt, end: string): Promise<Commit | undefined> {
  const holdsAt = async (base: string) => {
    const { files, agent } = receipt;
    return (await judge.judge({ anchor: await anchorAt(root, receipt, base), probe: receipt, files, base, agent }))
      .holds;
  };
  if (await holdsAt(end)) return undefined;
  const good = [receipt.commit];
  let bad = end;
  while (true) {
    const middle = await git(root, ["rev-list", "--bisect", bad, "--not", ...good, "--"]);
    if (middle === bad) break;
    if (await holdsAt(middle)) good.push(middle);
    else bad = middle;
  }
  if (await tryAround(judge, root, receipt, bad) !== "hit") return undefined;
  const [date, subject] = (await git(root, ["log", "-1", "--format=%as%n%s", bad, "--"])).split("\n");
  return { commit: bad, date, subject };
}

async function anchorAt(root: string, receipt: Receipt, commit: string): Promise<string> {
  const { file, symbol } = parseAnchor(receipt.anchor);
  return printAnchor({ file: (await renamesBetween(root, receipt.commit, commit)).get(file) ?? file, symbol });
}
