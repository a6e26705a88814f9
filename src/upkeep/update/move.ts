/** Moves that a person makes: of one note, and of files in an editor. */
import { UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { type Anchor, parseAnchor, printAnchor, printRef } from "../../format/anchor.ts";
import { SHADOW_FOLDER, shadowPathOf, sourceOf } from "../../format/paths.ts";
import { linesOf } from "../../format/lines.ts";
import { bodyOf, isScaffolding, markRefs, removeSections } from "../../format/shadow_upkeep.ts";
import { packageOf } from "../../format/packages.ts";
import { spellingsIn } from "../../store/checkout.ts";
import { Ledgers } from "../../store/ledger.ts";
import { transact, type Transaction } from "../../store/transaction.ts";
import { assess, type Note } from "../../notes/freshness/assess.ts";
import { locate } from "../../code/locate.ts";
import { storedAbout } from "../../notes/find.ts";
import { keepTexts, takeFingerprints } from "../../code/fingerprints.ts";
import type { Project } from "../../notes/project.ts";
import { addFileNote, type Address, copiesOf, homeOf, removeNote, rewriteNote } from "../../notes/write/edits.ts";
import { idFor } from "../../notes/stored.ts";
import { mergeSave } from "../merge/saved.ts";
import type { UpkeepChange } from "./changes.ts";
import { refreshDerived } from "./derived.ts";
import { ownShadowTest } from "./files.ts";
import { relocate } from "./relocate.ts";
import { printFor } from "./whereabouts.ts";

/**
 * Gives a note a new home, whose code becomes its baseline. Its words and its status stay as they are. In a
 * cross-cutting note, the new place takes that of the ref `from`, by default the one ref that is gone.
 */
export async function move(project: Project, note: Note, to: Anchor | string, from?: Anchor): Promise<Note> {
  if (note.kind === "preference") {
    throw new UserError(`A preference is for the whole project, and has no home; record it as a note instead.`);
  }
  const target = await locate(project, to);
  if (!note.anchor && packageOf(target.file) !== null) {
    throw new UserError(`A cross-cutting note cannot involve a package; record it on ${printAnchor(target)} instead.`);
  }
  const old = note.anchor ?? refToReplace(note, from);
  if (printAnchor(target) === printAnchor(old)) return note;
  const [fingerprint] = await takeFingerprints(project, [target]);
  const oldFingerprint = printFor(note, old);
  const others = (note.baseline?.fingerprints ?? []).filter((other) =>
    other !== oldFingerprint && (other.now ?? other.anchor) !== fingerprint.anchor
  );
  const renames = Object.fromEntries(others.flatMap(({ anchor, now }) => now ? [[anchor, now]] : []));
  const symbols = (await project.sources.get(target.file)?.outline())?.symbols ?? [];
  const stillGone = note.goneRefs.filter((ref) => printAnchor(ref) !== printAnchor(old));

  const stored = await transact(project.shadow, (tx) => {
    const [now] = copiesOf(tx, note);
    if (!now) throw new UserError(`Note ${note.id} has just been moved or removed; try again.`);
    const { staleSince } = new Ledgers(tx).historyOf(note.path, note.id);
    let address: Address = note;
    if (now.entry) {
      const home = homeOf(tx, target, symbols);
      const path = shadowPathOf(home.file);
      address = { path, id: idFor(tx, path, home, now.text) };
      if (address.id === note.id) return now;
      const [twin] = copiesOf(tx, address);
      if (twin) {
        throw new UserError(`${printAnchor(target)} has this note already, as ${twin.id}; forget one of the two.`);
      }
      const lines = linesOf(tx.read(note.path)!).slice(now.entry.start, now.entry.end);
      removeNote(tx, note);
      addFileNote(tx, home, now, symbols, lines);
    } else {
      const refs = now.refs.map((ref) => printAnchor(ref) === printAnchor(old) ? target : ref);
      rewriteNote(tx, note, { refs: [...new Map(refs.map((ref) => [printAnchor(ref), ref])).values()] });
      tx.write(note.path, markRefs(tx.read(note.path)!, stillGone.map(printRef)));
    }
    clearAway(tx, old);
    const link = address.id === note.id ? undefined : { id: note.id, path: note.path };
    tx.log(address.path, address.id, { type: "moved", from: link, fingerprints: [fingerprint, ...others] });
    if (Object.keys(renames).length > 0) tx.log(address.path, address.id, { type: "moved", renames });
    if (staleSince) tx.log(address.path, address.id, { type: "restored" });
    return copiesOf(tx, address)[0];
  });
  await keepTexts(project, [fingerprint]);
  return (await assess(project, [stored]))[0];
}

function refToReplace(note: Note, from?: Anchor): Anchor {
  const refs = from ? note.refs.filter((ref) => printAnchor(ref) === printAnchor(from)) : note.goneRefs;
  if (refs.length === 1) return refs[0];
  const names = note.refs.map(printAnchor).join(", ");
  throw new UserError(`Note ${note.id} is cross-cutting; say with --from which ref moves: ${names}.`);
}

/** Clears away a heading or a shadow that was kept only for the note that has left. */
export function clearAway(tx: Transaction, { file, symbol }: Anchor): void {
  const path = shadowPathOf(file);
  const old = tx.read(path);
  if (old === null) return;
  const text = removeSections(
    old,
    (section, parsed) =>
      symbol !== null && section.symbol === symbol && section.marker !== null && bodyOf(parsed, section).length === 0,
  );
  if (isScaffolding(text) && !statOf(`${tx.shadow.root}/${file}`) && !tx.shadow.checkout.isLeftOut(file)) {
    tx.remove(path);
  } else tx.write(path, text);
}

/**
 * Moves the shadows of files or folders that have just been renamed. Paths are relative to the shadow's root. On a disk
 * that ignores case, it finds by itself the renames that changed nothing else.
 */
export async function renameFiles(
  project: Project,
  renames: { from: string; to: string }[],
  { dryRun = false } = {},
): Promise<UpkeepChange[]> {
  const { shadow } = project;
  const isInPackage = ownShadowTest(shadow);
  const isOurs = (file: string) =>
    shadow.canName(shadowPathOf(file)) && !file.split("/").includes(SHADOW_FOLDER) && !isInPackage(file);
  if (!shadow.exists()) return [];
  return await transact(shadow, async (tx) => {
    const paths = shadow.notePaths();
    const files = new Map<string, string>();
    project.referrers.refresh();
    const known = new Set([...paths.flatMap((path) => sourceOf(path) ?? []), ...project.referrers.named()]);
    const spell = spellingsIn(shadow.root);
    for (const file of shadow.ignoresCase() ? known : []) {
      if (spell(file) !== file && statOf(`${shadow.root}/${file}`)) files.set(file, spell(file));
    }
    for (const { from, to } of renames.filter(({ from, to }) => from !== to)) {
      for (const file of known) {
        const target = to + file.slice(from.length);
        if (`${file}/`.startsWith(`${from}/`) && isOurs(target)) files.set(file, target);
      }
    }
    if (files.size === 0) return [];
    const stored = [...files.keys()].flatMap((file) => storedAbout(project, file));
    const notes = await assess(project, [...new Map(stored.map((note) => [`${note.path} ${note.id}`, note])).values()]);
    const changes = relocate(tx, { files, symbols: new Map(), outlines: new Map() }, notes);
    for (const file of files.keys()) clearAway(tx, parseAnchor(file));
    await refreshDerived(tx, { type: "auto" });
    return changes;
  }, { dryRun, merge: mergeSave });
}
