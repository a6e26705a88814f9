/** The dreams of a project: those in the archive, and those still only on a branch. */
import { UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { DREAM_INDEX_PATH, type DreamRow, isDreamId, parseDreamIndex } from "../../format/dream_index.ts";
import { DREAMS_FOLDER, SHADOW_FOLDER } from "../../format/paths.ts";
import type { Verdict } from "../../format/vocabulary.ts";
import { objectAt, readBlobs } from "../../git/objects.ts";
import { type Branch, branchesUnder } from "../../git/refs.ts";
import type { Project } from "../../notes/project.ts";
import type { Shadow } from "../../store/shadow.ts";
import type { Spend } from "../types.ts";
import { artifactPath, hasSecurityNote, type Manifest, parentBranchOf, parseManifest } from "./manifest.ts";
import { BRANCH_FOLDER, namespaceOf, parseBranch } from "./namespace.ts";

export interface DreamSummary {
  id: string;
  branch: string;
  /** The id of the dream that it started from. */
  parent: string | null;
  category: string;
  title: string;
  verdict: Verdict;
  /** The anchors that it was sent to; for ShadowFrog's dreams, those of its notes. */
  targets: string[];
  skipped: { target: string; reason: string }[];
  /** How many notes it holds. */
  notes: number;
  hasSecurityNote: boolean;
  /** These three are null for ShadowFrog's dreams. `base` is the user's commit at the root of its chain. */
  agent: string | null;
  base: string | null;
  spend: Spend | null;
}

export interface ListedDream extends DreamSummary {
  reconciled: boolean;
  /** Its branch's commit, local or remote-tracking; null once the branch is gone. */
  tip: string | null;
}

export interface DreamBranch extends Branch {
  namespace: string;
  id: string;
}

/** Changes with `DreamSummary`. */
const CACHE_VERSION = "1";

/** Every dream branch in any namespace. One that is both local and on a remote is there twice, local first. */
export async function dreamBranches({ root, git }: Shadow): Promise<DreamBranch[]> {
  return (git ? await branchesUnder(root, BRANCH_FOLDER) : []).flatMap((branch) => {
    const parts = parseBranch(branch.name);
    return parts ? [{ ...branch, ...parts }] : [];
  });
}

/** Finished dreams, oldest first. A branch with no readable manifest is not listed: `reconcile` names those. */
export async function listDreams(project: Pick<Project, "shadow" | "namespace">): Promise<ListedDream[]> {
  const { shadow } = project;
  const all = await dreamBranches(shadow);
  const namespace = namespaceOf(shadow, project.namespace);
  const rows = parseDreamIndex(shadow.read(DREAM_INDEX_PATH));
  const dreams = archivedDreams(shadow, rows);
  const tips = new Map(all.toReversed().map(({ id, tip }) => [id, tip]));
  const waiting = all.filter((branch) => branch.namespace === namespace && !dreams.has(branch.id));
  const names = waiting.map(({ id, tip }) => objectAt(tip, `${SHADOW_FOLDER}/${artifactPath(id, "manifest.json")}`));
  const blobs = names.length > 0 ? await readBlobs(shadow.root, names) : null;
  for (const [index, { id, name, tip }] of waiting.entries()) {
    const summary = !dreams.has(id) && summaryFrom(id, () => blobs!.get(names[index])!);
    if (!summary) continue;
    dreams.set(id, { ...summary, branch: name });
    tips.set(id, tip);
  }
  return [...dreams.keys()].sort().map((id) => ({
    ...dreams.get(id)!,
    reconciled: rows.has(id),
    tip: tips.get(id) ?? null,
  }));
}

/** The ids that have a folder in the archive. */
export function archivedIds(shadow: Shadow): string[] {
  const folder = `${shadow.folder}/${DREAMS_FOLDER}`;
  const entries = statOf(folder)?.isDirectory ? [...Deno.readDirSync(folder)] : [];
  return entries.filter(({ name, isDirectory }) => isDirectory && isDreamId(name)).map(({ name }) => name).sort();
}

/** Reads only the manifests that have changed since the last call. Where one cannot be read, its index row is used. */
export function archivedDreams(shadow: Shadow, rows: Map<string, DreamRow>): Map<string, DreamSummary> {
  type Known = [stamp: string, summary: DreamSummary | null];
  const old = new Map(shadow.cache.get<[string, Known][]>("dreams", "", CACHE_VERSION));
  const now = new Map<string, Known>();
  for (const id of archivedIds(shadow)) {
    const path = artifactPath(id, "manifest.json");
    const stamp = shadow.stamp(path);
    const kept = old.get(id);
    now.set(id, kept?.[0] === stamp ? kept : [stamp, summaryFrom(id, () => shadow.readBytes(path))]);
  }
  if (now.size !== old.size || [...now].some(([id, known]) => known !== old.get(id))) {
    shadow.cache.set("dreams", "", CACHE_VERSION, [...now]);
  }
  const dreams = new Map([...rows].map(([id, row]) => [id, summaryOfRow(row)]));
  for (const [id, [, summary]] of now) {
    const row = dreams.get(id);
    if (!summary) continue;
    dreams.set(id, {
      ...summary,
      branch: row?.branch || summary.branch,
      parent: summary.parent ?? row?.parent ?? null,
    });
  }
  return dreams;
}

function summaryFrom(id: string, read: () => Uint8Array | null): DreamSummary | null {
  try {
    const bytes = read();
    return bytes && summaryOf(parseManifest(id, bytes));
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

export function summaryOf(manifest: Manifest): DreamSummary {
  const { dream_id: id, branch, category, title, verdict, discoveries, cross_cutting, shadow_ls: ours } = manifest;
  const anchors = discoveries.filter(({ anchor }) => anchor).map(({ anchor }) => printAnchor(parseAnchor(anchor)));
  return {
    id,
    branch,
    parent: parentId(parentBranchOf(manifest) ?? ""),
    category,
    title: title || id,
    verdict,
    targets: ours?.targets ?? [...new Set(anchors)],
    skipped: ours?.skipped ?? [],
    notes: discoveries.length + cross_cutting.length,
    hasSecurityNote: hasSecurityNote(manifest),
    agent: ours?.agent ?? null,
    base: ours?.base ?? null,
    spend: ours?.spend ?? null,
  };
}

function summaryOfRow({ id, branch, parent, category, title, verdict }: DreamRow): DreamSummary {
  return {
    id,
    branch,
    parent: parentId(parent),
    category,
    title,
    verdict: /^dead/i.test(verdict) ? "dead_end" : "useful",
    targets: [],
    skipped: [],
    notes: 0,
    hasSecurityNote: false,
    agent: null,
    base: null,
    spend: null,
  };
}

/** A parent is named by its branch, or by its bare id. */
function parentId(parent: string): string | null {
  return parseBranch(parent.replace(/^[^/]+\/(?=dream\/)/, ""))?.id ??
    (/^\d{8}-\d{6}Z-/.test(parent) && isDreamId(parent) ? parent : null);
}

/** A dream and its ancestors, oldest first, as far as they are in `all`. A cycle ends the chain. */
export function lineageOf<T extends DreamSummary>(id: string | null, all: T[]): T[] {
  const named = (wanted: string | null) => all.filter((dream) => dream.id === wanted);
  const chain = new Set(named(id));
  for (const { parent } of chain) named(parent).forEach((dream) => chain.add(dream));
  return [...chain].reverse();
}
