import { codeSpan } from "../dream/archive/receipt.ts";
import { printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import { describeTrust } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { isActive, isAlarming } from "../notes/rank.ts";
import { placesOf } from "../notes/stored.ts";
import { plural } from "../text.ts";
import type { Exporter } from "./core/exporter.ts";
import { asProse, publishable, withheldRemark, writeFolder } from "./core/note_export.ts";

const MARKER = "<!-- shadow-ls:";
/** GitHub takes 65,536 characters in a body, and 256 in a title. */
const MOST_RECEIPT = 40_000;
const MOST_TITLE = 120;

/** Each file is an issue's body. Its first line is the marker, and its second the title. */
const exportIssues: Exporter = async (context, { folder, publishSecurity }) => {
  const isBug = (note: Note) => note.status === "verified" && isAlarming(note) && isActive(note);
  const { notes, withheld, receiptOf } = await publishable(context, publishSecurity, isBug);
  const current = notes.filter((note) => !note.orphaned && note.changed.length === 0);
  const files = new Map<string, string>();
  for (const note of current) {
    const first = note.history.firstId ?? note.id;
    const key = files.has(`${first}.md`) ? note.id : first;
    files.set(`${key}.md`, issueOf(note, key, await receiptOf(note)));
  }
  const written = writeFolder(context, folder, files, (head) => head.startsWith(MARKER));
  const stale = notes.length - current.length;
  return {
    value: { folder: written, issues: files.size, withheld, stale },
    text: () => `Wrote ${plural(files.size, "issue")} to ${written}.`,
    remarks: [
      withheldRemark(withheld),
      stale > 0 &&
      `Left out ${plural(stale, "note")} whose code has changed; \`shadow-ls verify\` or \`review\` settles that.`,
    ],
  };
};

export default exportIssues;

function issueOf(note: Note, key: string, receipt: string | null): string {
  const places = placesOf(note);
  const title = shorten(oneLine(`${places[0]?.symbol ?? places[0]?.file}: ${note.text}`), MOST_TITLE);
  const facts = [
    `Where: ${places.map((place) => codeSpan(printAnchor(place))).join(", ")}`,
    `Labels: ${asProse(note.labels.join(", "))}`,
    `Standing: ${asProse(describeTrust(note))}`,
    `Note: \`${note.id}\``,
  ];
  const reproduction = receipt && receipt.length <= MOST_RECEIPT
    ? `${receipt}\nThe command exits 0 while the bug is there.`
    : note.history.receipt
    ? `## Reproduction\n\nIts probe is not shown here; \`shadow-ls verify ${note.id}\` runs it.`
    : "## Reproduction\n\nNo probe is attached to this note.";
  return [
    `${MARKER}${key} -->\n# ${asProse(title)}`,
    asProse(note.text),
    facts.map((fact) => `- ${fact}`).join("\n"),
    reproduction,
    `Once it is fixed, run \`shadow-ls resolve ${note.id}\`.\n`,
  ].join("\n\n");
}
