/** Merges finished dreams into the user's shadow. It writes nothing outside `.shadow/`, and never an experiment's code. */
import { UserError } from "../../errors.ts";
import { DREAM_INDEX_PATH, type DreamRow, parseDreamIndex } from "../../format/dream_index.ts";
import { currentBranch, operationUnderWay } from "../../git/refs.ts";
import { toDiscovery } from "../../notes/describe.ts";
import { assess } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import type { Shadow } from "../../store/shadow.ts";
import { recover, transact } from "../../store/transaction.ts";
import { mergeSave } from "../../upkeep/merge/saved.ts";
import { type DreamBranch, dreamBranches, summaryOf } from "../archive/list.ts";
import { artifactPath } from "../archive/manifest.ts";
import { namespaceOf } from "../archive/namespace.ts";
import { type Arrival, readArrival } from "./arrivals.ts";
import { type Landed, mergeArrivals, Stuck } from "./merge.ts";
import { nearDuplicatesOf } from "./near_duplicates.ts";
import { checkPublishable, publish } from "./publish.ts";
import type { MergedDream, ReconcileOptions, Reconciliation } from "./types.ts";

export { pushDream } from "./publish.ts";
export type { MergedDream, ReconcileOptions, Reconciliation };

export async function reconcile(project: Project, options: ReconcileOptions = {}): Promise<Reconciliation> {
  const { shadow } = project;
  const { dryRun = false } = options;
  const publishes = (options.commit || options.push) && !dryRun;
  if (!shadow.git) {
    throw new UserError(`${shadow.root} is not in a git repository, so it has no dream branches; run this in one.`);
  }
  if (publishes && options.onlyOn === undefined) await checkPublishable(shadow, options);
  if (!dryRun) await recover(shadow);

  const all = await dreamBranches(shadow);
  const namespace = namespaceOf(shadow, options.namespace);
  const chosen = options.branches?.flatMap((name) => named(all, name)) ?? all.filter((b) => b.namespace === namespace);
  const rows = parseDreamIndex(shadow.read(DREAM_INDEX_PATH));
  const byId = Map.groupBy(chosen, ({ id }) => id);
  const otherNamespaces = [...new Set(all.map((branch) => branch.namespace))].filter((other) => other !== namespace);
  const result: Reconciliation = {
    dreams: [],
    nearDuplicates: [],
    skipped: [],
    unfinished: [],
    looked: { namespace, reconciled: [...byId.keys()].filter((id) => rows.has(id)).length, otherNamespaces },
    waiting: null,
    commit: null,
    pushed: null,
    heldBack: [],
  };
  // Ids begin with their time, so the later of two dreams has the last word.
  const found = await Promise.all(
    [...byId.keys()].sort().map((id) => arrivalOf(project, byId.get(id)!, rows.get(id), result)),
  );
  const landed = await land(shadow, found.filter((arrival) => arrival !== null), options, result);
  result.skipped.sort((a, b) => a.branch.localeCompare(b.branch));
  result.unfinished.sort();
  result.dreams = await describe(project, landed);
  result.nearDuplicates = await nearDuplicatesOf(project, landed);
  if (landed.length > 0 && !dryRun) await tellPlugins(project, result.dreams);
  return publishes && !result.waiting ? { ...result, ...await publish(project, options) } : result;
}

/** Why a campaign's results may not be merged unasked just now; null where they may. */
async function reasonToWait(shadow: Shadow, began: string | null): Promise<string | null> {
  const operation = operationUnderWay(shadow.git!);
  const now = await currentBranch(shadow.root);
  if (operation) return `A ${operation} is under way.`;
  const place = (branch: string | null) => branch ?? "a detached HEAD";
  return now === began ? null : `The campaign began on ${place(began)}, and the checkout is on ${place(now)} now.`;
}

function named(all: DreamBranch[], wanted: string): DreamBranch[] {
  const found = all.filter(({ id, name, remote }) => [id, name, `${remote}/${name}`].includes(wanted));
  if (found.length > 0) return found;
  throw new UserError(`No dream branch is called ${JSON.stringify(wanted)}; \`shadow-ls dream list\` shows them.`);
}

/** Reads the first finished copy of one dream's branch that has anything to bring. */
async function arrivalOf(project: Project, copies: DreamBranch[], row: DreamRow | undefined, result: Reconciliation) {
  const [{ id, name }] = copies;
  const isArchived = row && project.shadow.info(artifactPath(id, "manifest.json"));
  try {
    for (const branch of copies) {
      const arrival = isArchived && row.tip && branch.tip.startsWith(row.tip)
        ? null
        : await readArrival(project, branch);
      if (arrival) return arrival;
    }
    if (!row) result.unfinished.push(name);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    result.skipped.push({ branch: name, reason: error.message });
  }
  return null;
}

async function land(shadow: Shadow, arrivals: Arrival[], options: ReconcileOptions, result: Reconciliation) {
  const { onlyOn, dryRun } = options;
  while (true) {
    try {
      return await transact(shadow, async (tx): Promise<Landed[]> => {
        if (onlyOn !== undefined) result.waiting = await reasonToWait(shadow, onlyOn);
        return result.waiting || arrivals.length === 0 ? [] : await mergeArrivals(tx, arrivals);
      }, { dryRun, merge: mergeSave });
    } catch (error) {
      if (!(error instanceof Stuck)) throw error;
      result.skipped.push({ branch: error.arrival.row.branch, reason: error.message });
      arrivals = arrivals.filter((arrival) => arrival !== error.arrival);
    }
  }
}

async function describe(project: Project, landed: Landed[]): Promise<MergedDream[]> {
  const assessed = await assess(project, landed.flatMap(({ notes }) => notes.map(({ note }) => note)));
  const byId = new Map(assessed.map((note) => [note.id, toDiscovery(note)]));
  return landed.map(({ arrival: { manifest, row: { id, branch, category, title, verdict }, refused }, notes }) => {
    const discoveries = notes.map(({ outcome, note }) => ({ ...byId.get(note.id)!, outcome }));
    return { id, branch, parent: summaryOf(manifest).parent, category, title, verdict, discoveries, refused };
  });
}

async function tellPlugins({ plugins }: Project, dreams: MergedDream[]): Promise<void> {
  const changed = dreams.flatMap((dream) => dream.discoveries).filter(({ outcome }) => outcome !== "kept");
  const discoveries = [...new Map(changed.map(({ outcome: _, ...note }) => [note.id, note])).values()];
  for (const discovery of discoveries) await plugins.notify("afterRecord", discovery);
  await plugins.notify("afterReconcile", { dreams: dreams.map(({ id }) => id), discoveries });
}
