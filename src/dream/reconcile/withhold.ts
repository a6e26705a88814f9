/** Works out the shadow as it would be without some dreams, for a commit. The files on disk keep everything. */
import { unlessRefused } from "../../errors.ts";
import { claimKey, haveSameText, noteId } from "../../format/claim.ts";
import { DREAM_INDEX_PATH, parseDreamIndex, removeRows } from "../../format/dream_index.ts";
import { readEvent } from "../../format/ledger.ts";
import { removeBlock } from "../../format/lines.ts";
import { DREAMS_FOLDER, holdsNotes, LEDGER_FOLDER, sourceOf } from "../../format/paths.ts";
import { parseShadowFile } from "../../format/shadow_file.ts";
import type { Project } from "../../notes/project.ts";
import { notesIn, parseNotes } from "../../notes/stored.ts";
import { refreshDerived } from "../../upkeep/update/derived.ts";
import { removeNote, rewriteNote } from "../../notes/write/edits.ts";
import type { Transaction } from "../../store/transaction.ts";
import { archivedDreams, lineageOf } from "../archive/list.ts";
import { artifactPath } from "../archive/manifest.ts";
import { draftsOf } from "../archive/notes.ts";
import { readManifest, readOnBranch } from "../archive/read.ts";
import { decode } from "../../text.ts";

/**
 * Of the dreams that are in no commit yet: those with a `security` note; their children, which carry on from it; and those
 * that share a claim with one that is held, since that note is left out and they would be committed without it.
 */
export async function dreamsToHold(project: Project, uncommitted: string[]): Promise<string[]> {
  const { shadow, past } = project;
  const head = (await past.head())!;
  const paths = new Set(uncommitted);
  const dreams = archivedDreams(shadow, parseDreamIndex(shadow.read(DREAM_INDEX_PATH)));
  const fresh = new Set<string>();
  await Promise.all([...dreams.keys()].map(async (id) => {
    const path = artifactPath(id, "manifest.json");
    if (paths.has(path) && !await readOnBranch(project, head, path)) fresh.add(id);
  }));
  const held = new Set([...fresh].filter((id) => dreams.get(id)!.hasSecurityNote));
  if (held.size === 0) return [];
  const readable = (id: string) => claimsOf(project, id).catch(unlessRefused(new Set<string>()));
  const claims = new Map(await Promise.all([...fresh].map(async (id) => [id, await readable(id)] as const)));
  // The loop also visits what it adds.
  for (const cause of held) {
    for (const id of fresh.difference(held)) {
      const isChild = lineageOf(id, [...dreams.values()]).some((dream) => dream.id === cause);
      if (isChild || !claims.get(id)!.isDisjointFrom(claims.get(cause)!)) held.add(id);
    }
  }
  return [...held].sort();
}

async function claimsOf(project: Project, id: string): Promise<Set<string>> {
  const manifest = await readManifest(project, { id });
  return new Set((manifest ? draftsOf(manifest) : []).map(({ text }) => claimKey(text)));
}

export async function withhold(
  project: Project,
  tx: Transaction,
  held: string[],
  uncommitted: string[],
): Promise<void> {
  const head = (await project.past.head())!;
  const ids = new Set(held);
  const committed = new Map(
    await Promise.all(uncommitted.map(async (path) => {
      const bytes = await readOnBranch(project, head, path);
      return [path, bytes && decode(bytes)] as const;
    })),
  );
  const texts = new Set((await Promise.all(held.map((id) => claimsOf(project, id)))).flatMap((claims) => [...claims]));
  const noteIds = [...texts].map((text) => noteId("", text));

  for (const path of uncommitted.filter(holdsNotes)) {
    const before = parseNotes(path, committed.get(path)!).notes;
    for (const note of notesIn(tx, path).notes) {
      if (!texts.has(claimKey(note.text)) && !ids.has(note.dream ?? "")) continue;
      const old = before.find(({ id }) => id === note.id);
      if (old) rewriteNote(tx, note, old);
      else removeNote(tx, note);
      noteIds.push(note.id);
    }
  }
  for (const path of tx.changes().keys()) if (sourceOf(path)) dropEmptyHeadings(tx, path, committed.get(path) ?? null);
  for (const path of uncommitted) {
    if (path.startsWith(`${LEDGER_FOLDER}/`)) dropEvents(tx, path, committed.get(path)!, noteIds);
    if (path.startsWith(`${DREAMS_FOLDER}/`) && ids.has(path.split("/")[1])) tx.remove(path);
  }
  tx.write(DREAM_INDEX_PATH, removeRows(tx.read(DREAM_INDEX_PATH) ?? "", ids));
  await refreshDerived(tx, { type: "dream" });
}

/** A heading or a file that is there only for a withheld note would give away where the hole is. */
function dropEmptyHeadings(tx: Transaction, path: string, committed: string | null): void {
  let text = tx.read(path)!;
  const { notes, pointsTo } = parseNotes(path, text);
  if (committed === null && notes.length + pointsTo.length === 0) return tx.remove(path);
  const old = new Set(parseShadowFile(committed ?? "").sections.map(({ symbol }) => symbol));
  const emptied = new Set(parseNotes(path, tx.shadow.read(path)).notes.map(({ anchor }) => anchor?.symbol));
  for (const section of parseShadowFile(text).sections.toReversed()) {
    const { symbol, entries } = section;
    if (symbol && entries.length === 0 && emptied.has(symbol) && !old.has(symbol)) text = removeBlock(text, section);
  }
  tx.write(path, text);
}

function dropEvents(tx: Transaction, ledger: string, committed: string | null, noteIds: string[]): void {
  const old = new Set(committed?.split(/\r?\n/));
  const isHeld = (line: string) => {
    const id = !old.has(line.trimEnd()) && readEvent(line)?.id;
    return id && noteIds.some((held) => haveSameText(held, id));
  };
  const text = (tx.read(ledger) ?? "").split(/(?<=\n)/).filter((line) => !isHeld(line)).join("");
  if (text) tx.write(ledger, text);
  else tx.remove(ledger);
}
