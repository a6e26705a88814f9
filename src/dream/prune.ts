/** Deletes the dream branches that hold nothing which the archive lacks. */
import { UserError } from "../errors.ts";
import { noteId, oneLine } from "../format/claim.ts";
import { DREAM_INDEX_PATH, type DreamRow, parseDreamIndex } from "../format/dream_index.ts";
import { DREAMS_FOLDER, holdsNotes, LEDGER_FOLDER, SHADOW_FOLDER } from "../format/paths.ts";
import { filesChanged, mergeBase } from "../git/commit.ts";
import { branchesInUse, deleteBranch, deleteRemoteBranch } from "../git/refs.ts";
import { allStored } from "../notes/find.ts";
import type { Project } from "../notes/project.ts";
import { parseNotes } from "../notes/stored.ts";
import { recover } from "../store/transaction.ts";
import { decode } from "../text.ts";
import { type DreamBranch, dreamBranches, listDreams } from "./archive/list.ts";
import { artifactPath, ARTIFACTS } from "./archive/manifest.ts";
import { namespaceOf } from "./archive/namespace.ts";
import { draftsOf } from "./archive/notes.ts";
import { readManifest, readOnBranch } from "./archive/read.ts";
import { redactText } from "./archive/redact.ts";
import { sweepWorktrees } from "./machine/worktree.ts";

export interface PruneOptions {
  namespace?: string;
  dryRun?: boolean;
  /** Also deletes branches on their remotes. */
  push?: boolean;
}

export interface Pruning {
  /** `git branch NAME TIP` brings one back, until git collects its commits. A remote's is named `origin/dream/…`. */
  deleted: { branch: string; tip: string }[];
  kept: { branch: string; reason: string }[];
}

/** What is needed to decide whether a branch can be deleted. */
interface Archive {
  project: Project;
  rows: Map<string, DreamRow>;
  inUse: Set<string>;
  /** The parents of dreams that are not reconciled. */
  awaited: Set<string | null>;
  /** Whether a text is a note now, or was one until a person forgot it or merged it away. */
  knows(text: string): boolean;
}

export async function prune(project: Project, { namespace, dryRun, push }: PruneOptions = {}): Promise<Pruning> {
  const { shadow } = project;
  const result: Pruning = { deleted: [], kept: [] };
  const wanted = namespaceOf(shadow, namespace);
  if (!shadow.git) throw new UserError(`${shadow.root} is not in a git repository; run this in one.`);
  if (!dryRun) await Promise.all([recover(shadow), sweepWorktrees(shadow.root)]);
  const branches = (await dreamBranches(shadow)).filter((each) => each.namespace === wanted && (push || !each.remote));
  if (branches.length === 0) return result;
  const archive = await openArchive(project);
  for (const branch of branches) {
    const name = branch.remote ? `${branch.remote}/${branch.name}` : branch.name;
    try {
      const reason = await reasonToKeep(archive, branch) ?? (dryRun ? null : await remove(project, branch));
      if (reason) result.kept.push({ branch: name, reason });
      else result.deleted.push({ branch: name, tip: branch.tip });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      result.kept.push({ branch: name, reason: error.message });
    }
  }
  return result;
}

export function describePruning({ deleted, kept }: Pruning, { dryRun }: PruneOptions = {}): string {
  return [
    ...deleted.map(({ branch, tip }) => `${dryRun ? "Would delete" : "Deleted"} ${branch} (${tip.slice(0, 7)}).`),
    ...kept.map(({ branch, reason }) => `Kept ${branch}. ${reason}`),
  ].join("\n") || "There is no dream branch to prune.";
}

/** Gives the reason where the branch stayed after all. */
async function remove({ shadow }: Project, branch: DreamBranch): Promise<string | null> {
  if (!branch.remote) return await deleteBranch(shadow.root, branch) ? null : "It has just changed.";
  await deleteRemoteBranch(shadow.root, branch);
  return null;
}

async function openArchive(project: Project): Promise<Archive> {
  const { shadow } = project;
  const [dreams, inUse] = await Promise.all([listDreams(project), branchesInUse(shadow.root, shadow.git!)]);
  const logged = shadow.list(LEDGER_FOLDER).flatMap((path) =>
    Array.from(decode(shadow.readBytes(path)!).matchAll(/"id":"(\w+)"/g), ([, id]) => id)
  );
  // The second half of an id stands for the note's text, wherever the note has moved.
  const textPart = (id: string) => id.slice(6);
  const texts = new Set([...allStored(project).map(({ id }) => id), ...logged].map(textPart));
  return {
    project,
    inUse,
    rows: parseDreamIndex(shadow.read(DREAM_INDEX_PATH)),
    awaited: new Set(dreams.filter(({ reconciled }) => !reconciled).map(({ parent }) => parent)),
    knows: (text) => texts.has(textPart(noteId("", text))),
  };
}

async function reasonToKeep(archive: Archive, branch: DreamBranch): Promise<string | null> {
  const { project, rows, inUse, awaited } = archive;
  const { id, name, tip } = branch;
  const row = rows.get(id);
  if (Deno.env.get("SHADOWFROG_KEEP_BRANCHES")?.match(/^(?:1|true|yes)$/i)) return "SHADOWFROG_KEEP_BRANCHES is set.";
  if (inUse.has(name)) return "It is checked out, or its dream is running.";
  if (!row) return "It has not been reconciled.";
  if (!/^[0-9a-f]{7,}$/.test(row.tip)) return "The dream index does not say which of its commits was reconciled.";
  if (!tip.startsWith(row.tip)) return "It has changed since it was reconciled.";
  const missing = ARTIFACTS.find((artifact) => !project.shadow.info(artifactPath(id, artifact))?.size);
  if (missing) return `The archive lacks its ${missing}.`;
  if (awaited.has(id)) return "A dream that builds on it has not been reconciled.";
  return await whatElseItHolds(archive, branch);
}

async function whatElseItHolds({ project, knows }: Archive, { id, tip }: DreamBranch): Promise<string | null> {
  const manifest = (await readManifest(project, { id }))!;
  const texts = draftsOf(manifest).map(({ text }) => text);
  // Ours hold only what their manifest does, but ShadowFrog's agents write to the branch's shadow by hand.
  const fork = !manifest.shadow_ls && await mergeBase(project.shadow.root, "HEAD", tip);
  for (const file of fork ? await filesChanged(project.shadow.root, fork, tip, SHADOW_FOLDER) : []) {
    const path = file.slice(SHADOW_FOLDER.length + 1);
    if (path.startsWith(`${DREAMS_FOLDER}/${id}/`) && !project.shadow.info(path)) return `The archive lacks ${file}.`;
    if (!holdsNotes(path)) continue;
    const [before, after] = await Promise.all([fork as string, tip].map((commit) => textsIn(project, commit, path)));
    for (const text of after.difference(before)) texts.push(await redactText(project, text));
  }
  const unmerged = new Set(texts.filter((text) => text && !knows(oneLine(text)))).size;
  return unmerged === 0 ? null : `It holds ${unmerged === 1 ? "a note" : `${unmerged} notes`} that the shadow lacks.`;
}

async function textsIn(project: Project, commit: string, path: string): Promise<Set<string>> {
  const bytes = await readOnBranch(project, commit, path);
  return new Set(parseNotes(path, bytes && decode(bytes)).notes.map(({ text }) => text));
}
