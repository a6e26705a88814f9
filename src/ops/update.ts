import { printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import { plural } from "../text.ts";
import type { UpkeepChange } from "../upkeep/update/changes.ts";
import { update } from "../upkeep/update/update.ts";
import type { Lines, Style } from "./core/answer.ts";
import { DRY_RUN } from "./core/input.ts";
import { operation } from "./core/operation.ts";

const MOST_FOR_TOOL = 50;
const INDENT = " ".repeat(10);
const UP_TO_DATE = "The shadow is up to date.";

export default operation({
  actors: ["person", "agent"],
  about: "Notes follow their code through renames and moves. Those whose code is gone are kept and marked.\n" +
    "A verified exploration note whose code has changed becomes uncertain; people's notes are never altered.",
  input: { dryRun: DRY_RUN, all: { help: "Look at every file, and search the history again for orphans" } },
  examples: ["update", "update --dry-run"],
  async run(context, { dryRun = false, all }) {
    const result = await update(await context.project(), { dryRun, all, onProgress: context.progress });
    const { changes } = result;
    const ofNotes = changes.filter(({ id }) => id !== undefined);
    const listed = changes.filter(({ id, type }) => id !== undefined || type === "renamed");
    return {
      value: { ...result, dryRun },
      text: (style: Style) =>
        changes.length === 0 ? UP_TO_DATE : [
          listed.map((change) => describe(change, style)),
          `${count(changes)}.`,
          dryRun && "This was a dry run: nothing was changed.",
        ],
      message: (style: Style) => [
        changes.length === 0 ? UP_TO_DATE : `Updated: ${count(ofNotes) || "no note changed"}.`,
        ofNotes.map((change) => ["", describe(change, style)]),
      ],
    };
  },
  editor: { doing: "Updating" },
  tool: {
    description: "Brings the notes up to the code, after renames, moves or merges.",
    input: { dryRun: {} },
    value: ({ value: { changes } }) => ({
      // Changes to notes come before those to headings and indexes.
      changes: changes.toSorted((a, b) => Number(!a.id) - Number(!b.id)).slice(0, MOST_FOR_TOOL),
      total: changes.length,
    }),
  },
});

function describe(change: UpkeepChange, { paint, command }: Style): Lines {
  const { type, file, symbol = null, from, id, text, status, candidates = [] } = change;
  const place = `${from ? `${from} -> ` : ""}${printAnchor({ file, symbol })}`;
  const colour = type === "changed" || type === "orphaned" ? "yellow" : "green";
  return [
    `${paint(colour, type.padEnd(9))} ${place}${status ? ` (now ${status})` : ""}`,
    id && `${INDENT}${paint("dim", id)}  ${shorten(oneLine(text!), 90)}`,
    candidates.length > 0 && `${INDENT}It may belong at ${candidates.join(" or ")}; see ${command(`move ${id}`)}.`,
  ];
}

function count(changes: UpkeepChange[]): string {
  const nounOf = ({ id, symbol, type }: UpkeepChange) =>
    id ? "note" : symbol ? "heading" : type === "refreshed" ? "file" : "shadow";
  const groups = Map.groupBy(changes, (change) => `${nounOf(change)} ${change.type}`).values();
  return [...groups].map((group) => `${plural(group.length, nounOf(group[0]))} ${group[0].type}`).join(", ");
}
