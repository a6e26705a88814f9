/** Accepted fixes as coding tasks, in the fields of SWE-bench's data set. */
import { isUtf8 } from "node:buffer";
import { readIfThere, statOf, writeAtomically } from "../../files.ts";
import { printAnchor } from "../../format/anchor.ts";
import { codePatch } from "../../git/compose.ts";
import { branchesUnder } from "../../git/refs.ts";
import { successors } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { isFixed } from "../../notes/rank.ts";
import { decodeExactly } from "../../text.ts";
import { type Change, commitOf } from "./change.ts";
import type { Proof } from "./judge.ts";
import { FIX_FOLDER } from "./ready.ts";
import type { Subject } from "./subject.ts";
import type { Turned } from "./suite.ts";

export interface Task {
  base_commit: string;
  patch: string;
  test_patch: string;
  problem_statement: string;
  hints_text: string;
  created_at: string;
  version: string;
  /** Lists as JSON text, as the data set has them. */
  FAIL_TO_PASS: string;
  PASS_TO_PASS: string;
  environment_setup_commit: string;
  /** Our own addition: what runs those tests, from the shadow's root. */
  test_command: string;
}

/** A fix or a chain of dreams, with its task or the reason why it makes none. */
export interface Candidate {
  name: string;
  task: Task | string;
}

export const HELD_BACK = "It has a security note; --publish-security exports it.";

export async function taskOf(
  { change, testCommand, failToPass, passToPass }: Turned & { change: Change; testCommand: string },
  words: Pick<Task, "problem_statement" | "hints_text" | "created_at">,
): Promise<Task | string> {
  const { top, base } = change;
  if (failToPass.length === 0) return "No test fails before it and passes after it.";
  const patchOf = async (part: "code" | "tests") => codePatch(top, base, await commitOf(change, part));
  const [code, tests] = await Promise.all([patchOf("code"), patchOf("tests")]);
  if (!isUtf8(code) || !isUtf8(tests)) return "Its patch is not UTF-8 text.";
  return {
    base_commit: base,
    patch: decodeExactly(code),
    test_patch: decodeExactly(tests),
    ...words,
    version: base.slice(0, 12),
    FAIL_TO_PASS: JSON.stringify(failToPass),
    PASS_TO_PASS: JSON.stringify(passToPass),
    environment_setup_commit: base,
    test_command: testCommand,
  };
}

interface Kept extends Candidate {
  id: string;
  commit: string;
  security: boolean;
}

const folderOf = ({ shadow }: Project): string => `${shadow.stateFolder}/fixes`;

/** Keeps what the judge saw, since a branch is deleted once it is merged, and a squash loses its commit. */
export async function keepTask(
  project: Project,
  { note, anchor }: Subject,
  proof: Proof,
  { branch, commit }: { branch: string; commit: string },
): Promise<void> {
  const task = await taskOf(proof, {
    problem_statement: `${printAnchor(anchor)}: ${note.text}`,
    hints_text: "",
    created_at: new Date().toISOString(),
  });
  const name = `fix-${branch.slice(FIX_FOLDER.length + 1)}`;
  const kept: Kept = { name, task, id: note.id, commit, security: note.labels.includes("security") };
  writeAtomically(`${folderOf(project)}/${name}.json`, JSON.stringify(kept));
}

/** The fixes that were accepted in this checkout, but for those whose branch was thrown away with the note still open. */
export async function fixTasks(project: Project, publishSecurity: boolean): Promise<Candidate[]> {
  const folder = folderOf(project);
  if (!statOf(folder)) return [];
  const tips = new Set((await branchesUnder(project.shadow.root, FIX_FOLDER)).map(({ tip }) => tip));
  const noteOf = successors(project);
  const names = Array.from(Deno.readDirSync(folder), ({ name }) => name).filter((name) => name.endsWith(".json"));
  return names.sort().flatMap((file) => {
    const { name, task, id, commit, security }: Kept = JSON.parse(readIfThere(`${folder}/${file}`)!);
    const note = noteOf(id);
    const isOpen = note && !isFixed({ ...note, history: project.files.histories(note.path)(note.id) });
    if (isOpen && !tips.has(commit)) return [];
    const isHeld = (security || note?.labels.includes("security")) && !publishSecurity;
    return [{ name, task: isHeld ? HELD_BACK : task }];
  });
}
