/** Makes a note ready to store: checked, placed, passed by the plugins and fingerprinted. None of it needs the lock. */
import { UserError } from "../../errors.ts";
import { type Anchor, parseAnchor, printAnchor, resolveSymbol } from "../../format/anchor.ts";
import { oneLine } from "../../format/claim.ts";
import type { Content } from "../../format/entry.ts";
import type { Fingerprint, ReceiptRef } from "../../format/ledger.ts";
import { PREFERENCES_PATH } from "../../format/paths.ts";
import { LABELS, SOURCES, STATUSES, wordOf } from "../../format/vocabulary.ts";
import { packageOf } from "../../format/packages.ts";
import { LIMITS } from "../../limits.ts";
import type { Discovery } from "../../plugin/api.ts";
import type { CodeSymbol } from "../../symbols/types.ts";
import { checkedFile, checkedPackage, locate } from "../../code/locate.ts";
import { takeFingerprints } from "../../code/fingerprints.ts";
import type { Project } from "../project.ts";
import { idIn, placesOf, type StoredNote } from "../stored.ts";
import type { CrossOptions } from "./edits.ts";

export interface Draft {
  /** Relative to the shadow's root. Null for a preference. */
  anchor: string | null;
  text: string;
  labels?: string[];
  alsoInvolves?: string[];
  /** `verified` and `user` by default. */
  status?: string;
  source?: string;
  via?: "agent";
  /** Keeps the note cross-cutting however few files it names. */
  cross?: CrossOptions;
  /** The plugins have seen it already, and must not reword it twice. */
  vetted?: boolean;
  /** For a dream's note. Its code is that of `commit`, and may be gone by now; `watches` are files that it rests on too. */
  dream?: { id: string; commit?: string; receipt?: ReceiptRef; watches?: string[] };
}

export interface Prepared extends Content, Pick<StoredNote, "kind" | "anchor"> {
  /** The outline of its own file, for the place and form of a new heading. */
  symbols: CodeSymbol[];
  fingerprints: Fingerprint[];
  draft: Draft;
}

/** A note that names this many files is cross-cutting. */
export const CROSS_FILES = 3;

export async function prepare(project: Project, draft: Draft): Promise<Prepared> {
  let note = await place(project, draft);
  if (!draft.vetted && project.plugins.has("beforeRecord")) {
    const { file, symbol, text, labels, alsoInvolves, status, source } = await project.plugins.sequence(
      "beforeRecord",
      preview(note, draft),
    );
    const own = file === null ? [] : [printAnchor({ file, symbol })];
    const [anchor = null, ...rest] = [...own, ...alsoInvolves];
    note = await place(project, { ...draft, anchor, text, labels, alsoInvolves: rest, status, source });
  }
  const watched = (draft.dream?.watches ?? []).map((file) => ({ file, symbol: null }));
  const fingerprints = await takeFingerprints(project, [...placesOf(note), ...watched], draft.dream?.commit);
  // A dream's note may be on code that is not checked out here.
  const isAtHand = note.anchor && !project.shadow.checkout.isLeftOut(note.anchor.file);
  const symbols = isAtHand ? (await project.sources.get(note.anchor!.file)?.outline())?.symbols : null;
  return { ...note, symbols: symbols ?? [], fingerprints, draft };
}

type Placed = Omit<Prepared, "symbols" | "fingerprints" | "draft">;

async function place(project: Project, draft: Draft): Promise<Placed> {
  const content = checked(draft);
  if (draft.anchor === null) {
    if (
      content.labels.length > 0 || draft.alsoInvolves?.length || content.status !== "verified" ||
      content.source === "exploration"
    ) {
      throw new UserError(
        "A preference is a person's wish for the whole project; give it no label, anchor, status or other source.",
      );
    }
    return { ...content, kind: "preference", anchor: null };
  }
  const find = (anchor: string) =>
    draft.dream ? asItWas(project, parseAnchor(anchor), draft.dream.commit) : locate(project, anchor);
  const found = await Promise.all([draft.anchor, ...draft.alsoInvolves ?? []].map(find));
  const places = [...new Map(found.map((anchor) => [printAnchor(anchor), anchor])).values()];
  // Older readers take each ref for a file, and fail a check for one that is none.
  const named = places.slice(draft.cross ? 0 : 1).find(({ file }) => packageOf(file) !== null);
  if (named) throw new UserError(`A note cannot also involve a package; put it on ${printAnchor(named)} itself.`);
  return draft.cross ||
      (packageOf(places[0].file) === null && new Set(places.map(({ file }) => file)).size >= CROSS_FILES)
    ? { ...content, kind: "cross", anchor: null, refs: places }
    : { ...content, kind: "file", anchor: places[0], refs: places.slice(1) };
}

function checked({ text, labels = [], status = "verified", source = "user", via, dream }: Draft): Content {
  if (text.length > LIMITS.noteCharacters) {
    throw new UserError(
      `The note has ${text.length} characters, past the limit of ${LIMITS.noteCharacters}; shorten it.`,
    );
  }
  if (oneLine(text) === "") throw new UserError("The note has no text; say in a sentence what you found.");
  const content: Content = {
    text: oneLine(text),
    status: wordOf("status", STATUSES, status),
    source: wordOf("source", SOURCES, source),
    labels: [...new Set(labels.map((label) => wordOf("label", LABELS, label)))],
    extra: [],
    refs: [],
    dream: dream?.id ?? null,
  };
  // The author of a claim is never its judge.
  const isOwnClaim = via === "agent" && content.source === "exploration";
  return isOwnClaim && content.status === "verified" ? { ...content, status: "uncertain" } : content;
}

/** A dream's anchor is kept even where the code is gone: its note is then orphaned, and not lost. */
async function asItWas({ shadow, past, sources }: Project, anchor: Anchor, commit?: string): Promise<Anchor> {
  if (packageOf(anchor.file) !== null) return checkedPackage(anchor);
  const file = checkedFile(shadow, anchor.file);
  const blob = commit && await past.idAt(commit, file);
  if (anchor.symbol === null) return { file, symbol: null };
  const outline = blob ? await sources.outlineAt(file, blob) : await sources.get(file)?.outline();
  return {
    file,
    symbol: resolveSymbol(outline?.symbols ?? [], anchor.symbol)[0]?.name ??
      oneLine(anchor.symbol).replaceAll("`", "'"),
  };
}

export function preview({ kind, anchor, text, status, source, labels, refs, dream }: Placed, draft: Draft): Discovery {
  return {
    id: idIn(PREFERENCES_PATH, anchor, text),
    kind,
    anchor: anchor && printAnchor(anchor),
    file: anchor?.file ?? null,
    symbol: anchor?.symbol ?? null,
    text,
    status,
    source,
    labels,
    alsoInvolves: refs.map(printAnchor),
    dream,
    receipt: draft.dream?.receipt ?? null,
    freshness: "fresh",
    via: draft.via ?? null,
    fixed: false,
    accepted: false,
    author: null,
    date: null,
    lastReplay: null,
    conflict: null,
    origin: null,
  };
}
