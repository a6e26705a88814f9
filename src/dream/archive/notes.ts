/** The notes in a manifest, as drafts. */
import { slugOf } from "../../format/claim.ts";
import type { ReceiptRef } from "../../format/ledger.ts";
import { CROSS_CATEGORIES, isOneOf } from "../../format/vocabulary.ts";
import type { Draft } from "../../knowledge/draft.ts";
import type { Receipt } from "../types.ts";
import type { Manifest } from "./manifest.ts";

export function refTo(dream: string, index: number, { command, commit, tripwire }: Receipt): ReceiptRef {
  return { dream, index, command, commit, tripwire };
}

/** `commit` is the code that the dream saw. What a dream says in a person's name is an agent's word. */
export function draftsOf(manifest: Manifest, commit?: string): Draft[] {
  const id = manifest.dream_id, dream = { id, commit };
  const via = (source: string) => source.toLowerCase() === "exploration" ? undefined : "agent" as const;
  const own = manifest.discoveries.map(({ anchor, text, status, source, labels, also_involves, receipt }, index) => ({
    ...{ anchor, text, status, source, labels, alsoInvolves: also_involves, via: via(source) },
    dream: receipt ? { ...dream, receipt: refTo(id, index, receipt), watches: receipt.tests } : dream,
  }));
  const cross = manifest.cross_cutting.map(({ slug, title, category, refs, text, status, source, labels }) => {
    const [anchor = "", ...alsoInvolves] = refs, word = category.toLowerCase();
    return {
      ...{ anchor, text: text || title, status, source, labels, alsoInvolves, via: via(source), dream },
      cross: {
        slug: slug || slugOf(text || title),
        title,
        category: isOneOf(CROSS_CATEGORIES, word) ? word : undefined,
      },
    };
  });
  const wishes = manifest.preferences.map(({ text, source }) => ({
    anchor: null,
    text,
    source,
    via: "agent" as const,
  }));
  return [...own, ...cross, ...wishes];
}
