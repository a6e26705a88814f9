/** What a reconcile did, in plain words, for a terminal and an editor alike. */
import { printAnchor } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import { plural } from "../../text.ts";
import type { MergedDream, ReconcileOptions, Reconciliation } from "./types.ts";

const OUTCOMES = {
  added: "added",
  merged: "already known",
  kept: "left as it was",
  refuted: "overturned",
  disputed: "conflicts with a person's note",
};

/** Its first line can stand alone. */
export function summarize(result: Reconciliation, { dryRun, push }: ReconcileOptions = {}): string {
  const { dreams, skipped, unfinished, commit, pushed, heldBack } = result;
  const added = dreams.flatMap(({ discoveries }) => discoveries).filter(({ outcome }) => outcome === "added");
  const merged = `${dryRun ? "Would merge" : "Merged"} ${plural(dreams.length, "dream")}`;
  const held = `${
    heldBack.join(", ")
  }: a dream with a security note holds a working exploit, and those that are tied to it wait too`;
  return [
    dreams.length > 0 ? `${merged}, with ${plural(added.length, "new note")}.` : nothingMerged(result),
    ...dreams.map(describeDream),
    ...describeNearDuplicates(result),
    ...skipped.map(({ branch, reason }) => `Skipped ${branch}: ${oneLine(reason)}`),
    unfinished.length > 0 && `No manifest.json, so still running or failed: ${unfinished.join(", ")}.`,
    commit && `Committed .shadow/ as ${commit.slice(0, 7)}.`,
    pushed && `Pushed to ${pushed}.`,
    heldBack.length > 0 &&
    `${push && !pushed ? "Not pushed, because of" : "Left out"} ${held}. --publish-security publishes them.`,
  ].filter(Boolean).join("\n");
}

export function describeNearDuplicates({ nearDuplicates }: Reconciliation): string[] {
  return nearDuplicates.map(({ keep, drop }) =>
    `The new note ${drop} may say the same as ${keep}; \`shadow-ls meditate --merge ${keep},${drop}\` makes them one.`
  );
}

function nothingMerged({ waiting, looked: { namespace, reconciled, otherNamespaces } }: Reconciliation): string {
  if (waiting) return `Nothing was merged. ${waiting}`;
  const done = reconciled > 0 ? `, where ${plural(reconciled, "dream")} had been merged already` : "";
  const others = ` Other namespaces here: ${otherNamespaces.join(", ")}; choose one with --namespace.`;
  return `Nothing to merge in local or remote-tracking branches under dream/${namespace}/${done}.` +
    (otherNamespaces.length > 0 ? others : "");
}

function describeDream({ id, title, verdict, discoveries, refused }: MergedDream): string {
  const notes = discoveries.map(({ file, symbol, alsoInvolves, text, status, outcome }) => {
    const place = file ? printAnchor({ file, symbol }) : alsoInvolves.join(", ") || "preference";
    return `    ${place} (${status}, ${OUTCOMES[outcome]}): ${shorten(oneLine(text), 200)}`;
  });
  const left = refused.map(({ text, reason }) => `    Not stored: "${shorten(oneLine(text), 80)}" ${oneLine(reason)}`);
  return [`  ${id}: ${oneLine(title)}${verdict === "dead_end" ? " (a dead end)" : ""}`, ...notes, ...left].join("\n");
}
