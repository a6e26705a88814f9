/** From a dreamer's result to a finished branch, alike for every kind of dreamer. */
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { claimKey } from "../../format/claim.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import type { Status } from "../../format/vocabulary.ts";
import { filesChangedBetween } from "../../git/survey.ts";
import { storedAbout } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { lineageOf, listDreams } from "../archive/list.ts";
import type { Manifest } from "../archive/manifest.ts";
import { readManifest } from "../archive/read.ts";
import { writeDream } from "../archive/write.ts";
import type { DreamSummary, Learned } from "../campaign/state.ts";
import type { PlannedTask } from "../plan/types.ts";
import type { DreamResult, Spend } from "../types.ts";
import type { DreamCheckout } from "./checkout.ts";
import { judgeClaims, type Judged, type ProbeSetup } from "./evidence.ts";

export interface Conclusion extends DreamCheckout, Pick<ProbeSetup, "judge" | "agent" | "signal"> {
  task: PlannedTask;
  targets?: string[];
  spend?: Spend;
  /** Unlike `signal`, which only ends the judging, this drops the dream. */
  cancelled?: AbortSignal;
}

const BARREN = "Filed as a dead end, since it neither touches its parent's work nor adds a new note.";

/** Judges the claims, and writes the branch. */
export async function conclude(
  project: Project,
  dream: Conclusion,
  result: DreamResult,
): Promise<Pick<DreamSummary, "title" | "verdict" | "discoveries" | "outcome">> {
  const judged = await judgeClaims({ ...dream, base: dream.task.base }, result.discoveries);
  dream.cancelled?.throwIfAborted();
  const isBarren = dream.task.parent !== null && result.verdict === "useful" &&
    !await addsNote(project, dream.task.parent, judged) && !await touchesParent(project, dream);
  const barren = isBarren && { verdict: "dead_end" as const, report: `${result.report}\n\n${BARREN}` };
  const targets = [...new Set([...dream.targets ?? [printAnchor(dream.task.target)], ...dream.task.sweep ?? []])];
  const filed = { ...result, discoveries: judged, ...barren };
  const written = await writeDream(project, { ...dream, targets, result: filed });
  for (const { target, reason } of written.skipped) project.warn(`A note on ${target} was left out. ${reason}`);

  // Read back, since plugins may have reworded a note or taken a secret out of it.
  const discoveries = learnedFrom((await readManifest(project, written))!, judged);
  return { outcome: "finished", title: written.title, verdict: written.verdict, discoveries };
}

/** A manifest's notes, as a campaign reports them. Only `judged` knows what was wrong with one that has no receipt. */
export function learnedFrom({ discoveries }: Manifest, judged: Judged[] = []): Learned[] {
  return discoveries.map(({ anchor, text, status, labels, receipt }) => {
    const problem = receipt ? receipt.problem : judged.find((claim) => claim.text === text)?.problem;
    return {
      anchor: printAnchor(parseAnchor(anchor)),
      text,
      status: status as Status,
      labels,
      ...problem && { problem },
    };
  });
}

/** A known claim counts as new if its evidence gives it another status. */
async function addsNote(project: Project, parentId: string, claims: Judged[]): Promise<boolean> {
  const lineage = lineageOf(parentId, await listDreams(project));
  const manifests = await Promise.all(lineage.map((each) => readManifest(project, each)));
  const inherited = manifests.flatMap((manifest) => manifest?.discoveries ?? []);
  return claims.some(({ anchor, text, status }) => {
    const known = [...inherited, ...storedAbout(project, parseAnchor(anchor).file)];
    return !known.some((note) =>
      claimKey(note.text) === claimKey(text) && (status === "uncertain" || note.status === status)
    );
  });
}

async function touchesParent({ shadow }: Project, { task, worktree, start }: Conclusion): Promise<boolean> {
  const [theirs, ours] = await Promise.all([
    filesChangedBetween(shadow.root, task.base, start),
    worktree.snapshot().then((now) => filesChangedBetween(shadow.root, start, now)),
  ]);
  return (ours ?? []).some((file) => !file.startsWith(`${SHADOW_FOLDER}/`) && theirs?.includes(file));
}
