/** The notes as a bundle in version 0.2 of the Open Knowledge Format: one concept for each, and an index. */
import manifest from "../../package.json" with { type: "json" };
import { codeSpan } from "../dream/archive/receipt.ts";
import { printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import { describeTrust, reasonOf } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { addProvenance } from "../notes/provenance.ts";
import { isAccepted, isLive, isProtected, standingOf } from "../notes/rank.ts";
import { placesOf } from "../notes/stored.ts";
import { plural } from "../text.ts";
import type { Exporter } from "./core/exporter.ts";
import { asProse, publishable, withheldRemark, writeFolder } from "./core/note_export.ts";

const CONCEPT_HEAD = '---\ngenerator: "shadow-ls"\n';
/** An index may have no other key, so it is known by its first heading. */
const INDEX_HEAD = '---\nokf_version: "0.2"\n---\n\n# Notes from shadow-ls';

const exportOkf: Exporter = async (context, { folder, publishSecurity }) => {
  const { project, notes, withheld, receiptOf } = await publishable(context, publishSecurity);
  const files = new Map([["index.md", indexOf(notes)]]);
  for (const note of await addProvenance(project, notes)) {
    files.set(`${note.id}.md`, conceptOf(note, await receiptOf(note)));
  }
  const isOurs = (head: string) => [CONCEPT_HEAD, INDEX_HEAD].some((ours) => head.startsWith(ours));
  const written = writeFolder(context, folder, files, isOurs);
  return {
    value: { folder: written, concepts: files.size - 1, withheld },
    text: () => `Wrote ${plural(files.size - 1, "concept")} to ${written}.`,
    remarks: withheldRemark(withheld),
  };
};

export default exportOkf;

function titleOf(note: Note): string {
  return note.anchor ? printAnchor(note.anchor) : shorten(oneLine(note.text), 80);
}

function indexOf(notes: Note[]): string {
  const groups = Map.groupBy(
    notes,
    ({ anchor, kind }) => anchor?.file ?? (kind === "cross" ? "across files" : "preferences"),
  );
  const sections = [...groups].map(([name, notes]) => {
    const entries = notes.map((note) => `* [${asProse(titleOf(note))}](${note.id}.md) - ${asProse(note.text)}`);
    return `: ${asProse(name)}\n\n${entries.join("\n")}\n`;
  });
  return INDEX_HEAD + (sections.join("\n# Notes from shadow-ls") || "\n");
}

function conceptOf(note: Note, receipt: string | null): string {
  const { history, signature, freshness } = note;
  const places = placesOf(note).map(printAnchor);
  const isStale = note.orphaned || note.changed.length > 0;
  const human = `human:${signature?.author ?? "unknown"}`;
  const at = signature?.date;
  const isByPerson = isProtected(note) || (history.vouched?.type === "confirmed" && !history.via);
  const replayedAt = note.lastReplay ? note.lastReplay.outcome === "holds" && note.lastReplay.at : history.recordedAt;
  const checks = [
    isByPerson && { by: human, at },
    history.receipt && { by: "process:shadow-ls-replay", at: replayedAt },
  ];
  const verified = note.status === "verified" ? checks.filter((check) => check && check.at) : [];
  const fields = {
    type: note.kind === "preference" ? "Project Preference" : "Code Note",
    title: titleOf(note),
    description: oneLine(note.text),
    tags: note.labels,
    status: !isLive(note) ? "deprecated" : note.status === "uncertain" || isStale ? "draft" : "stable",
    generated: { by: isProtected(note) ? human : `shadow-ls/${manifest.version}`, at: history.recordedAt ?? at },
    verified,
    stale_after: isStale ? history.staleSince ?? note.baseline?.at : undefined,
    sources: places.map((place) => ({ resource: `the code of ${place}` })),
    shadow: { id: note.id, anchors: places, standing: standingOf(note), freshness, accepted: isAccepted(note) },
  };
  // JSON is YAML, but for a few characters that YAML takes for line breaks or refuses.
  const yaml = (value: unknown) =>
    JSON.stringify(value).replace(
      /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  const head = Object.entries(fields).filter(([, value]) => value !== undefined && yaml(value) !== "[]")
    .map(([key, value]) => `${key}: ${yaml(value)}\n`);
  const reason = reasonOf(note);
  const facts = [
    places.length > 0 && `- Code: ${places.map(codeSpan).join(", ")}`,
    `- Standing: ${asProse(describeTrust(note))}`,
    reason && `- Reason: ${asProse(reason)}`,
  ];
  const body = ["# Note", asProse(note.text), facts.filter(Boolean).join("\n"), receipt?.trimEnd()];
  return `${CONCEPT_HEAD}${head.join("")}---\n\n${body.filter(Boolean).join("\n\n")}\n`;
}
