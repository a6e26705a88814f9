import { printAnchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import type { UpkeepChange } from "../../upkeep/update/changes.ts";
import { update } from "../../upkeep/update/update.ts";
import { command } from "../command.ts";
import { paint, plain, progress } from "../terminal.ts";
import { plural } from "../../text.ts";

export default command({
  usage: ["[options]"],
  about: "Notes follow their code through renames and moves. Those whose code is gone are kept and marked.\n" +
    "A verified exploration note whose code has changed becomes uncertain; people's notes are never altered.",
  arity: [0, 0],
  options: {
    "dry-run": { help: "Say what would change, and change nothing" },
    "all": { help: "Look at every file, and search the history again for orphans" },
  },
  json: true,
  examples: ["update", "update --dry-run"],
  async run(context, _, { "dry-run": dryRun, all }) {
    const { changes, examined } = await update(await context.project(), { dryRun, all, onProgress: progress });
    context.report({ changes, examined, dryRun }, () => {
      if (changes.length === 0) return "The shadow is up to date.";
      const listed = changes.filter(({ id, type }) => id !== undefined || type === "renamed");
      return [
        ...listed.flatMap(describe),
        summary(changes),
        ...dryRun ? ["This was a dry run: nothing was changed."] : [],
      ];
    });
  },
});

function describe({ type, file, symbol = null, from, id, text, status, candidates }: UpkeepChange): string[] {
  const place = `${from ? `${from} -> ` : ""}${printAnchor({ file, symbol })}`;
  const colour = type === "changed" || type === "orphaned" ? "yellow" : "green";
  const indent = " ".repeat(10);
  return [
    `${paint(colour, type.padEnd(9))} ${plain(place)}${status ? ` (now ${status})` : ""}`,
    ...id ? [`${indent}${paint("dim", id)}  ${plain(shorten(text!.replace(/\s+/g, " "), 90))}`] : [],
    ...candidates?.length
      ? [`${indent}It may belong at ${plain(candidates.join(" or "))}; see \`shadow-ls move ${id}\`.`]
      : [],
  ];
}

function summary(changes: UpkeepChange[]): string {
  const nounOf = ({ id, symbol, type }: UpkeepChange) =>
    id ? "note" : symbol ? "heading" : type === "refreshed" ? "file" : "shadow";
  const groups = Map.groupBy(changes, (change) => `${nounOf(change)} ${change.type}`).values();
  return `${[...groups].map((group) => `${plural(group.length, nounOf(group[0]))} ${group[0].type}`).join(", ")}.`;
}
