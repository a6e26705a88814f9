/** Makes an accepted fix one commit on a branch of its own, with its note marked as fixed. */
import { printAnchor } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import { printEvent } from "../../format/ledger.ts";
import { ledgerPathOf, SHADOW_FOLDER } from "../../format/paths.ts";
import { branchAt, changesBetween, commitOver, type FileChange } from "../../git/compose.ts";
import { resolveCommit } from "../../git/run.ts";
import { assess, type Note } from "../../notes/freshness/assess.ts";
import { openProject, type Project } from "../../notes/project.ts";
import { resolve } from "../../notes/write/correct.ts";
import { addCrossNote, addFileNote, copiesOf, rewriteNote } from "../../notes/write/edits.ts";
import { Ledgers } from "../../store/ledger.ts";
import { Shadow } from "../../store/shadow.ts";
import { transact, type Transaction } from "../../store/transaction.ts";
import { redactText } from "../archive/redact.ts";
import { openWorktree } from "../machine/worktree.ts";
import type { Sandbox } from "../machine/sandbox.ts";
import type { DreamResult } from "../types.ts";
import type { Proof } from "./judge.ts";
import { FIX_FOLDER, type ReadyFix } from "./ready.ts";
import type { Subject } from "./subject.ts";
import { keepTask } from "./tasks.ts";

const SUBJECT_CHARACTERS = 100;
const BODY_CHARACTERS = 2000;

export async function writeFix(
  project: Project,
  { subject, sandbox, proof }: { subject: Subject; sandbox: Sandbox; proof: Proof },
  { title: given, report }: Pick<DreamResult, "title" | "report">,
): Promise<ReadyFix> {
  const { note, anchor, base } = subject;
  const { top, edits } = proof.change;
  const clean = async (text: string) => (await redactText(project, text)).replace(/[^\P{Cc}\n\t]/gu, "").trim();
  const title = shorten(oneLine(await clean(given)), SUBJECT_CHARACTERS) || `Fix ${printAnchor(anchor)}`;
  const paragraphs = [
    shorten(await clean(report), BODY_CHARACTERS),
    await clean(`The note on ${printAnchor(anchor)} said: ${oneLine(note.text)}`),
    await clean(["Checked by shadow-ls:", ...proof.checks].join("\n- ")),
    `Shadow-Note: ${note.id}`,
  ];
  const marks = await marksFor(project, note, { commit: proof.commit, sandbox, title });
  const body = paragraphs.filter(Boolean).join("\n\n").replace(/(?=.{73})(.{1,72}) /g, "$1\n");
  const commit = await commitOver(top, base, [...edits, ...marks], `${title}\n\n${body}\n`);
  // An earlier fix of the note may have commits of the user's on it, so it is never moved.
  let branch = `${FIX_FOLDER}/${note.id}`;
  for (let count = 2; await resolveCommit(top, `refs/heads/${branch}`); count++) {
    branch = `${FIX_FOLDER}/${note.id}-${count}`;
  }
  await branchAt(top, branch, commit);
  await keepTask(project, subject, proof, { branch, commit });
  return { id: note.id, branch, commit, title };
}

/**
 * Marks a note as fixed in a shadow whose code has the fix. A replay cannot close a person's note by itself, but here a
 * person has the last word: they merge the branch, or apply it.
 */
export async function markFixed(project: Project, note: Note, title: string): Promise<Note> {
  await transact(project.shadow, (tx) => rewriteNote(tx, note, { status: "refuted" }));
  return await resolve(project, note, { by: "replay", reason: title });
}

/** The changes to the shadow, as a checkout of the fix gives them. */
async function marksFor(
  home: Project,
  note: Note,
  { commit, sandbox, title }: { commit: string; sandbox: Sandbox; title: string },
): Promise<FileChange[]> {
  const worktree = await openWorktree({ root: home.shadow.root, commit, name: "fixed", sandbox });
  let project: Project | undefined;
  try {
    project = await openProject(new Shadow(worktree.path));
    const symbols = note.anchor && (await home.sources.get(note.anchor.file)?.outline())?.symbols;
    const stored = await transact(project.shadow, (tx) => {
      if (copiesOf(tx, note).length === 0) {
        if (note.anchor) addFileNote(tx, note.anchor, note, symbols ?? []);
        else addCrossNote(tx, note.path, note);
        copyHistory(home, tx, note);
      }
      return copiesOf(tx, note);
    });
    await markFixed(project, (await assess(project, stored))[0], title);
    const changed = await changesBetween(worktree.checkout, commit, await worktree.snapshot());
    // A write also brings the shadow's own dot files up to date, which is no part of a fix.
    return changed.filter(({ path, before }) =>
      path.split("/").includes(SHADOW_FOLDER) && !(before && /\/\.(?:git\w+|prettierrc)$/.test(path))
    );
  } finally {
    await project?.close();
    await worktree.remove();
  }
}

/** A note that is in no commit yet comes along, and no other: those may be a secret still. */
function copyHistory({ shadow }: Project, tx: Transaction, { path, id }: Note): void {
  const ledger = ledgerPathOf(path);
  const lines = new Ledgers(shadow).eventsOf(path, id).map((event) => `${printEvent(event)}\n`);
  if (lines.length > 0) tx.write(ledger, (tx.read(ledger) ?? "").replace(/[^\n]$/, "$&\n") + lines.join(""));
}
