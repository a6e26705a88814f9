/** Edits to single notes within a transaction, the same for all three kinds. */
import { UserError } from "../../errors.ts";
import { type Anchor, resolveSymbol } from "../../format/anchor.ts";
import { claimKey, slugOf } from "../../format/claim.ts";
import { printCrossFile, rewriteCrossFile, titleOf } from "../../format/cross.ts";
import type { Content } from "../../format/entry.ts";
import { printEntry, rewriteEntries } from "../../format/entry_edit.ts";
import { conflictsIn, linesOf } from "../../format/lines.ts";
import {
  crossPath,
  isSafePath,
  PREFERENCES_PATH,
  SHADOW_FOLDER,
  shadowPathOf,
  slugOfPath,
} from "../../format/paths.ts";
import { addPreference, EMPTY_PREFERENCES, removePreference } from "../../format/preferences.ts";
import {
  addBackPointer,
  addEntry,
  type Heading,
  newShadowFile,
  removeBackPointer,
  removeEntry,
} from "../../format/shadow_edit.ts";
import { parseShadowFile } from "../../format/shadow_file.ts";
import type { Transaction } from "../../store/transaction.ts";
import { idFor, idIn, keepSecondIds, notesIn, type StoredNote } from "../stored.ts";

/** Where a note is stored. */
export interface Address {
  path: string;
  id: string;
}

/** A shadow file's text, for editing. One with an unsettled merge conflict is refused. */
export function editable(tx: Transaction, path: string): string | null {
  const text = tx.read(path);
  if (text && /^[<>]{7}/m.test(text) && conflictsIn(linesOf(text)).length > 0) {
    throw new UserError(`${SHADOW_FOLDER}/${path} has a merge conflict; settle it, or run \`shadow-ls check --fix\`.`);
  }
  return text;
}

/** The note as it is now, under the lock; twice or more where the file repeats it. */
export function copiesOf(tx: Transaction, { path, id }: Address): StoredNote[] {
  editable(tx, path);
  return notesIn(tx, path).notes.filter((note) => note.id === id);
}

/** The anchor under which a file's shadow keeps a symbol: an existing heading for it, however short, or its full name. */
export function homeOf(tx: Transaction, { file, symbol }: Anchor, symbols: Heading[]): Anchor {
  if (symbol === null) return { file, symbol };
  const headings = parseShadowFile(tx.read(shadowPathOf(file)) ?? "").sections.flatMap((section) =>
    section.symbol ?? []
  );
  const short = headings.find((name) => resolveSymbol(symbols, name)[0]?.name === symbol);
  return { file, symbol: headings.includes(symbol) ? symbol : short ?? symbol };
}

/** Adds a note to a file's shadow. `symbols` is the file's outline; `lines` keeps an entry's own spelling when it moves. */
export function addFileNote(
  tx: Transaction,
  home: Anchor,
  content: Content,
  symbols: Heading[],
  lines = printEntry(content),
): Address {
  const { file, symbol } = home;
  const path = shadowPathOf(file);
  const known = symbols.find(({ name }) => name === symbol);
  const heading = symbol === null ? null : known ?? { name: symbol, kind: "function", parent: null };
  const text = editable(tx, path)?.trim() ? tx.read(path)! : newShadowFile(file);
  tx.write(path, addEntry(text, heading, lines, symbols.map(({ name }) => name)));
  return { path, id: idFor(tx, path, home, content.text) };
}

export interface CrossOptions {
  slug?: string;
  title?: string;
  category?: string;
}

/** The shadow path for a cross-cutting text: where it is already, else the first free one for the slug. */
export function crossHomeOf(tx: Transaction, content: Content, slug = slugOf(content.text)): string {
  if (!/^[\w-][\w.-]{0,99}$/.test(slug)) {
    throw new UserError(`${JSON.stringify(slug)} is no slug; use letters, digits and dashes.`);
  }
  const holdsText = (path: string) =>
    notesIn(tx, path).notes.some(({ text }) => claimKey(text) === claimKey(content.text));
  const neighbours = content.refs.map(({ file }) => shadowPathOf(file)).flatMap((path) => notesIn(tx, path).pointsTo);
  const existing = neighbours.find(holdsText);
  for (let count = 1;; count++) {
    const path = existing ?? crossPath(count === 1 ? slug : `${slug}-${count}`);
    if (existing || tx.read(path) === null || holdsText(path)) return path;
  }
}

export function addCrossNote(
  tx: Transaction,
  path: string,
  content: Content,
  { title, category }: CrossOptions = {},
): Address {
  tx.write(
    path,
    printCrossFile({ ...content, title: title || titleOf(content.text), category: category ?? "behavior" }),
  );
  repoint(tx, path, [], content.refs);
  return { path, id: idIn(path, null, content.text) };
}

export function addPreferenceNote(tx: Transaction, { text, source }: Content): Address {
  tx.write(PREFERENCES_PATH, addPreference(editable(tx, PREFERENCES_PATH) || EMPTY_PREFERENCES, text, source));
  return { path: PREFERENCES_PATH, id: idFor(tx, PREFERENCES_PATH, null, text) };
}

/** Changes a note on a file, or a cross-cutting one, whose back-pointers follow its refs. */
export function rewriteNote(tx: Transaction, address: Address, changes: Partial<Content>): void {
  rewriteNotes(tx, [[address, changes]]);
}

export type Rewrite = [Address, Partial<Content>];

/** As `rewriteNote` for each, but every file is read and written once. */
export function rewriteNotes(tx: Transaction, rewrites: Rewrite[]): void {
  for (const [path, group] of Map.groupBy(rewrites, ([{ path }]) => path)) {
    const text = editable(tx, path);
    const wanted = new Map<string, Partial<Content>>();
    for (const [{ id }, changes] of group) wanted.set(id, { ...wanted.get(id), ...changes });
    const notes = notesIn(tx, path).notes.filter(({ id }) => wanted.has(id));
    if (notes.length === 0) continue;
    const [{ id, kind, refs }] = notes;
    if (kind === "cross") {
      const changes = wanted.get(id)!;
      tx.write(path, rewriteCrossFile(text!, changes));
      if (changes.refs) repoint(tx, path, refs, changes.refs);
    } else tx.write(path, rewriteEntries(text!, notes.map(({ id, entry }) => [entry!, wanted.get(id)!])));
  }
}

export function removeNote(tx: Transaction, address: Address): void {
  keepSecondIds(tx, address);
  for (const { kind, path, entry, refs } of copiesOf(tx, address).toReversed()) {
    if (entry) tx.write(path, (kind === "file" ? removeEntry : removePreference)(tx.read(path)!, entry));
    else {
      tx.remove(path);
      repoint(tx, path, refs, []);
    }
  }
}

/** Moves the back-pointers of the cross-cutting note in `path` from the files of its old refs to those of its new. */
function repoint(tx: Transaction, path: string, before: Anchor[], after: Anchor[]): void {
  const slug = slugOfPath(path)!;
  const wanted = new Set(after.map(({ file }) => file));
  for (const file of new Set([...before, ...after].map(({ file }) => file).filter(isSafePath))) {
    const own = shadowPathOf(file);
    const text = editable(tx, own);
    if (wanted.has(file)) tx.write(own, addBackPointer(text || newShadowFile(file), file, slug));
    else if (text) tx.write(own, removeBackPointer(text, slug));
  }
}
