/** Puts a judged dream on its branch. */
import { join, relative } from "node:path";
import { parseAnchor, printAnchor, printRef } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import { printFrontmatter } from "../../format/frontmatter.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { SUPPORT_FILES } from "../../format/scaffold.ts";
import { commitFiles, patchBetween } from "../../git/experiment.ts";
import { isIgnored } from "../../git/refs.ts";
import { prepare, type Prepared } from "../../notes/write/draft.ts";
import type { Project } from "../../notes/project.ts";
import { storeMany } from "../../notes/write/store_many.ts";
import { placesOf } from "../../notes/stored.ts";
import { Shadow } from "../../store/shadow.ts";
import { transact } from "../../store/transaction.ts";
import type { Worktree } from "../machine/worktree.ts";
import type { Claim, DreamResult, DreamTask, Spend } from "../types.ts";
import { commitExperiment } from "./experiment.ts";
import { inheritedFrom } from "./inherited.ts";
import { type ListedDream, summaryOf } from "./list.ts";
import { artifactPath, ARTIFACTS, MANIFEST_VERSION, parseManifest } from "./manifest.ts";
import { isRefusal, refTo } from "./notes.ts";
import { digestOf, markMadeHere } from "./origin.ts";
import { EMPTY_PATCH } from "./read.ts";
import { redactBytes, redactValue } from "./redact.ts";

export interface JudgedDream {
  task: Pick<DreamTask, "id" | "category" | "target" | "reason" | "parent" | "base">;
  /** On the dream's branch. What is in it need not be committed. */
  worktree: Worktree;
  /** The commit that the branch was made at: `task.base`, or the parent's tip. */
  start: string;
  /** The parent dream's branch, or else the user's. */
  parentBranch: string;
  agent: string;
  /** Each claim has the status that is to be stored, and its receipt where a probe was run, held or not. */
  result: DreamResult;
  /** All the anchors that it looked at; `task.target` by default. */
  targets?: string[];
  skipped?: ListedDream["skipped"];
  spend?: Spend;
}

/**
 * Leaves two commits on the branch, in place of any that it had: the experiment, and the shadow with the dream's notes
 * and artifacts. Neither holds a secret. A note that a plugin refuses is listed under `skipped`.
 */
export async function writeDream(project: Project, dream: JudgedDream): Promise<ListedDream> {
  const { task: { id }, worktree, start } = dream;
  const result = await redactValue(project, dream.result);
  const title = shorten(oneLine(result.title), 200) || id;
  const [{ notes, refused }, experiment, isLocal] = await Promise.all([
    prepareClaims(project, dream, result.discoveries),
    commitExperiment(project, worktree, start, `${shorten(title, 72)}\n\nThe experiment of dream ${id}.\n`),
    isIgnored(project.shadow.root, `${SHADOW_FOLDER}/${artifactPath(id, "manifest.json")}`),
  ]);
  const patch = await redactBytes(project, await patchBetween(worktree, start, experiment));
  const skipped = await redactValue(project, [...dream.skipped ?? [], ...refused]);
  const inherited = dream.task.parent ? (await inheritedFrom(project, dream.task.parent)).digest : undefined;
  const written = { ...dream, result: { ...result, title }, skipped };
  const json = `${JSON.stringify(manifestFor(written, notes, inherited), null, 2)}\n`;
  const manifest = parseManifest(id, new TextEncoder().encode(json));

  const shadow = new Shadow(worktree.path);
  const artifacts = ARTIFACTS.map((name) => artifactPath(id, name));
  const changed = await transact(shadow, (tx) => {
    storeMany(tx, notes.map(({ note }) => note));
    tx.write(artifactPath(id, "manifest.json"), json);
    tx.write(artifactPath(id, "report.md"), reportFor(written, notes));
    tx.write(artifactPath(id, "patch.diff"), patch.length > 0 ? patch : EMPTY_PATCH);
    return [...tx.changes().keys()];
  });
  // Git overwrites ignored files unasked, so a switch to a branch that tracked notes would cost the user their own.
  const paths = isLocal ? artifacts : [...changed, ...Object.keys(SUPPORT_FILES)];
  const files = paths.map((path) => relative(worktree.top, join(shadow.folder, path)));
  markMadeHere(project, digestOf(manifest, patch));
  const tip = await commitFiles(worktree, experiment, files, `File the findings of dream ${id}\n`);
  return { ...summaryOf(manifest), reconciled: false, tip };
}

interface ReadyClaim {
  note: Prepared;
  receipt: Claim["receipt"];
}

async function prepareClaims(project: Project, { task }: JudgedDream, claims: Claim[]) {
  const notes: ReadyClaim[] = [];
  const refused: ListedDream["skipped"] = [];
  const attempts = await Promise.allSettled(claims.map(({ anchor, text, status, labels, alsoInvolves, receipt }) => {
    const dream = { id: task.id, commit: task.base, watches: receipt?.tests };
    return prepare(project, { anchor, text, status, labels, alsoInvolves, source: "exploration", dream });
  }));
  for (const [index, attempt] of attempts.entries()) {
    const { anchor, receipt } = claims[index];
    if (attempt.status === "fulfilled") {
      // Its place in the manifest is known only now.
      attempt.value.draft.dream!.receipt = receipt && refTo(task.id, notes.length, receipt);
      notes.push({ note: attempt.value, receipt });
    } else if (isRefusal(attempt.reason)) refused.push({ target: anchor, reason: attempt.reason.message });
    else throw attempt.reason;
  }
  return { notes, refused };
}

function manifestFor(dream: JudgedDream, notes: ReadyClaim[], inherited?: string): object {
  const { task: { id, category, base, reason }, worktree, start, parentBranch, agent, result, skipped, spend } = dream;
  const discoveries = notes.map(({ note, receipt }) => {
    const [anchor, ...also_involves] = placesOf(note).map(printRef);
    const { text, status, source, labels } = note;
    return { op: "add", anchor, text, status, source, labels, also_involves, dream_report: `_dreams/${id}/`, receipt };
  });
  return {
    dream_id: id,
    branch: worktree.branch,
    parent_branch: parentBranch,
    category,
    verdict: result.verdict,
    title: result.title,
    discoveries,
    cross_cutting: [],
    shadow_ls: {
      version: MANIFEST_VERSION,
      base,
      start,
      inherited,
      agent,
      reason,
      targets: targetsOf(dream),
      skipped,
      spend,
    },
  };
}

function targetsOf({ targets, task }: JudgedDream): string[] {
  return targets ?? [printAnchor(task.target)];
}

function reportFor(dream: JudgedDream, notes: ReadyClaim[]): string {
  const { task: { id, category, parent, reason }, worktree, start, parentBranch, result, skipped = [] } = dream;
  const related = [...targetsOf(dream).map(parseAnchor), ...notes.flatMap(({ note }) => placesOf(note))];
  const head = printFrontmatter({
    dream_id: id,
    category,
    verdict: result.verdict,
    base_commit: start,
    branch: worktree.branch!,
    parent_branch: parentBranch,
    related_symbols: [...new Set(related.map(printRef))],
    builds_on: parent ? [parent] : [],
  });
  const section = (name: string, lines: string[]) => lines.length > 0 ? [`## ${name}`, lines.join("\n")] : [];
  const findings = notes.map(({ note, receipt }) => {
    const why = !receipt ? " It came with no probe." : receipt.problem ? ` ${oneLine(receipt.problem)}` : "";
    return `- \`${printAnchor(placesOf(note)[0])}\`: ${note.text} (${note.status}.${why})`;
  });
  const blocks = [
    `# ${result.title}`,
    ...section("Motivation", reason ? [reason] : []),
    result.report.trim().replace(/^# .*\n*/, ""),
    ...section("Notes, as judged", findings),
    ...section("Skipped", skipped.map(({ target, reason }) => `- \`${oneLine(target)}\`: ${oneLine(reason)}`)),
  ];
  return `${head}\n${blocks.filter(Boolean).join("\n\n")}\n`.toWellFormed();
}
