/** Stores what was learned, and remembers what was read. */
import { keepTexts } from "../../code/fingerprints.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { claimKey } from "../../format/claim.ts";
import { readEvent } from "../../format/ledger.ts";
import { ledgerPathOf, shadowPathOf } from "../../format/paths.ts";
import { currentBranch } from "../../git/refs.ts";
import { storedAbout } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { idIn, placesOf } from "../../notes/stored.ts";
import type { Prepared } from "../../notes/write/draft.ts";
import { store } from "../../notes/write/record.ts";
import { Ledgers } from "../../store/ledger.ts";
import { transact } from "../../store/transaction.ts";
import { branchOf, namespaceOf, writeDream } from "../archive/mod.ts";
import { openWorktree } from "../machine/worktree.ts";
import { reconcile } from "../reconcile/mod.ts";
import { dropBranch } from "../run/checkout.ts";
import type { DreamResources } from "../run/resources.ts";
import type { Lesson } from "./answer.ts";

/** No shadow file has this path, so its ledger holds nothing else. */
const READ_PATH = "_meta/read.md";

export function sentencesRead({ shadow }: Project): Set<string> {
  const events = (shadow.read(ledgerPathOf(READ_PATH)) ?? "").split("\n").map(readEvent);
  return new Set(events.flatMap((event) => event?.type === "read" ? String(event.sentences).split(" ") : []));
}

/** Whether the shadow has this claim, true or false, or had it until someone forgot it. */
export function isKnown(project: Project, note: Prepared): boolean {
  const [{ file }] = placesOf(note);
  const path = shadowPathOf(file);
  return storedAbout(project, file).some(({ text }) => claimKey(text) === claimKey(note.text)) ||
    new Ledgers(project.shadow).historyOf(path, idIn(path, note.anchor, note.text)).forgotten;
}

export async function storeLessons(
  project: Project,
  notes: Map<Lesson, Prepared>,
  read: string[],
): Promise<string[]> {
  const added = await transact(project.shadow, (tx) => {
    if (read.length > 0) tx.log(READ_PATH, "read", { type: "read", sentences: read.join(" ") });
    return [...notes].flatMap(([{ quotation }, note]) => {
      const { outcome, path, id } = store(tx, note);
      if (outcome !== "added") return [];
      tx.log(path, id, { type: "quoted", quotation });
      return [id];
    });
  });
  await keepTexts(project, [...notes.values()].flatMap(({ fingerprints }) => fingerprints));
  return added;
}

/** Notes whose probes held are filed as a dream too, so that their receipts are archived and replayed like any other. */
export async function fileProven({ project, sandbox }: DreamResources, base: string, agent: string, proven: Lesson[]) {
  const { root } = project.shadow;
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "").replace("T", "-");
  const id = `${time}-learn-${crypto.randomUUID().slice(0, 4)}`;
  const branch = branchOf(namespaceOf(project.shadow), id);
  const reason = "`shadow-ls learn` drew these notes from prose.";
  const worktree = await openWorktree({ root, commit: base, name: id, branch, sandbox });
  try {
    await writeDream(project, {
      task: { id, category: "investigation", target: parseAnchor(proven[0].anchor), reason, parent: null, base },
      targets: [...new Set(proven.map(({ anchor }) => anchor))],
      result: { title: "Notes from prose, shown by probe", verdict: "useful", report: "", discoveries: proven },
      parentBranch: await currentBranch(root) ?? base,
      start: base,
      worktree,
      agent,
    }).finally(() => worktree.remove());
  } catch (error) {
    await dropBranch(project, branch);
    throw error;
  }
  for (const { reason } of (await reconcile(project, { branches: [branch] })).skipped) project.warn(reason);
}
