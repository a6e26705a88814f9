import { printAnchor } from "../../format/anchor.ts";
import { printEntry } from "../../format/entry_edit.ts";
import { shadowPathOf } from "../../format/paths.ts";
import type { Transaction } from "../../store/transaction.ts";
import { idIn, parseNotes } from "../stored.ts";
import type { Prepared } from "./draft.ts";
import { addFileNote, editable, homeOf } from "./edits.ts";
import { store, type Stored } from "./record.ts";

/** As `store` for each note, but the new claims about one symbol are written in one edit. */
export function storeMany(tx: Transaction, notes: Prepared[]): Stored[] {
  const stored = new Map<Prepared, Stored>();
  for (const [place, group] of Map.groupBy(notes, ({ anchor }) => anchor && printAnchor(anchor))) {
    const [{ anchor, symbols }] = group;
    if (place !== null && group.length > 1) {
      const home = homeOf(tx, anchor!, symbols);
      const path = shadowPathOf(home.file);
      const known = new Set(parseNotes(path, editable(tx, path)).notes.map(({ id }) => id));
      const added: Prepared[] = [];
      for (const note of group) {
        const id = idIn(path, home, note.text);
        const isNew = !known.has(id);
        known.add(id);
        if (!isNew || note.status === "refuted") continue;
        const { fingerprints, draft: { via, dream } } = note;
        tx.log(path, id, { type: "recorded", via, fingerprints, receipt: dream?.receipt });
        stored.set(note, { path, id, outcome: "added" });
        added.push(note);
      }
      if (added.length > 0) addFileNote(tx, home, added[0], symbols, added.flatMap(printEntry));
    }
    for (const note of group) if (!stored.has(note)) stored.set(note, store(tx, note));
  }
  return notes.map((note) => stored.get(note)!);
}
