import { printAnchor } from "../../format/anchor.ts";
import { claimKey, secondId } from "../../format/claim.ts";
import { printEntry } from "../../format/entry_edit.ts";
import { shadowPathOf } from "../../format/paths.ts";
import { Ledgers } from "../../store/ledger.ts";
import type { Transaction } from "../../store/transaction.ts";
import { idIn, notesIn, secondIds } from "../stored.ts";
import type { Prepared } from "./draft.ts";
import { addFileNote, editable, homeOf, type Rewrite, rewriteNotes } from "./edits.ts";
import { logAdded, repeat, store, type Stored } from "./record.ts";

/** As `store` for each note, but the claims about one symbol are written in one edit. */
export function storeMany(tx: Transaction, notes: Prepared[]): Stored[] {
  const stored = new Map<Prepared, Stored>();
  for (const [place, group] of Map.groupBy(notes, ({ anchor }) => anchor && printAnchor(anchor))) {
    const [{ anchor, symbols }] = group;
    if (place !== null && group.length > 1) {
      const home = homeOf(tx, anchor!, symbols);
      const path = shadowPathOf(home.file);
      editable(tx, path);
      // By first id, which two claims may share.
      const known = Map.groupBy(notesIn(tx, path).notes, ({ anchor, text }) => idIn(path, anchor, text));
      const ledgers = new Ledgers(tx);
      const seconds = secondIds(tx);
      const seen = new Set<string>();
      const rewrites: Rewrite[] = [];
      const added: Prepared[] = [];
      for (const note of group) {
        const id = idIn(path, home, note.text);
        if (seen.has(id)) continue;
        seen.add(id);
        const old = known.get(id)?.find(({ text }) => claimKey(text) === claimKey(note.text));
        if (old) {
          const outcome = repeat(tx, old, note, ledgers, (changes) => rewrites.push([old, changes]));
          stored.set(note, { path, id: old.id, outcome });
        }
        if (known.has(id) || seconds.has(secondId(id, note.text))) continue;
        stored.set(note, logAdded(tx, { path, id }, note));
        added.push(note);
      }
      rewriteNotes(tx, rewrites);
      if (added.length > 0) addFileNote(tx, home, added[0], symbols, added.flatMap(printEntry));
    }
    for (const note of group) if (!stored.has(note)) stored.set(note, store(tx, note));
  }
  return notes.map((note) => stored.get(note)!);
}
