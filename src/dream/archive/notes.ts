/** The notes in a manifest, as drafts. */
import { isRefused, type UserError } from "../../errors.ts";
import { slugOf } from "../../format/claim.ts";
import type { ReceiptRef } from "../../format/ledger.ts";
import { CROSS_CATEGORIES, isOneOf, LABELS, SOURCES, STATUSES } from "../../format/vocabulary.ts";
import type { Draft } from "../../notes/write/draft.ts";
import type { Mutation, Receipt } from "../types.ts";
import type { Manifest } from "./manifest.ts";

export function refTo(dream: string, index: number, { command, commit, tripwire, mutations }: Receipt): ReceiptRef {
  const [first] = mutations ?? [];
  return { dream, index, command, commit, tripwire, ...first && first.kind !== "abort" && { gap: gapOf(first) } };
}

/** An undone fix comes with as many lines around it as make it the only match. */
function gapOf({ kind, from, to, occurrence }: Mutation): ReceiptRef["gap"] {
  if (kind !== "undo") return { code: from, occurrence };
  const [old, now] = [from.trimEnd(), to].map((text) => text.split("\n"));
  const differs = old.findIndex((line, at) => line.trim() !== "" && line.trimEnd() !== now[at]?.trimEnd());
  return { code: from, line: (differs < 0 ? old.length - 1 : differs) - old.findIndex((line) => line.trim()) };
}

/** `commit` is the code that the dream saw. */
export function draftsOf(manifest: Manifest, commit?: string): Draft[] {
  const id = manifest.dream_id;
  const dream = { id, commit };
  const own = manifest.discoveries.map((note, index) => {
    const { anchor, text, also_involves: alsoInvolves, receipt } = note;
    const evidence = receipt && { receipt: refTo(id, index, receipt), watches: receipt.tests };
    return { ...tagsOf(note), anchor, text, alsoInvolves, dream: { ...dream, ...evidence } };
  });
  const cross = manifest.cross_cutting.map((note) => {
    const [anchor = "", ...alsoInvolves] = note.refs;
    const text = note.text || note.title;
    const slug = /^[\w-]{1,90}$/.test(note.slug) ? note.slug : slugOf(note.slug || text);
    const category = known(CROSS_CATEGORIES, note.category);
    return { ...tagsOf(note), anchor, text, alsoInvolves, dream, cross: { slug, title: note.title, category } };
  });
  return [...own, ...cross];
}

/** An unknown status, source or label is dropped, and the note kept. A note in a person's name is marked as an agent's. */
function tagsOf(note: { status: string; source: string; labels: string[] }): Omit<Draft, "anchor" | "text"> {
  const source = known(SOURCES, note.source) ?? "exploration";
  return {
    status: known(STATUSES, note.status) ?? "uncertain",
    source,
    labels: note.labels.flatMap((label) => known(LABELS, label) ?? []),
    via: source === "exploration" ? undefined : "agent",
  };
}

function known<T extends string>(words: readonly T[], given: string): T | undefined {
  const word = given.toLowerCase().replace(/[\s_]+/g, "-");
  return isOneOf(words, word) ? word : undefined;
}

/** Whether `prepare` turned one note down. A plugin that failed has decided nothing, so its error stops the whole dream. */
export function isRefusal(error: unknown): error is UserError {
  return isRefused(error) && !/^Plugin .*, so nothing was stored: /.test(error.message);
}
