/** Joins the headings of one symbol: `class Kiln` and `Kiln`, `fire` and `Kiln.fire`, or one heading twice. */
import { unlessRefused } from "../../errors.ts";
import { resolveSymbol } from "../../format/anchor.ts";
import { contentEnd, isBlank, removeBlock } from "../../format/lines.ts";
import { subjectOf } from "../../format/paths.ts";
import { addItem } from "../../format/shadow_edit.ts";
import { parseShadowFile } from "../../format/shadow_file.ts";
import { assess } from "../../notes/freshness/assess.ts";
import { handOver } from "../../notes/write/handover.ts";
import type { Project } from "../../notes/project.ts";
import { idFor } from "../../notes/stored.ts";
import type { Tidy } from "./tidy.ts";

/** For each heading, the spelling that its symbol is kept under. The code is read only where two might be one. */
export async function spellingsOf(
  { sources }: Project,
  file: string,
  headings: string[],
): Promise<Map<string, string>> {
  const spellings = [...new Set(headings)];
  const isThere = new Set(spellings);
  const endsInAnother = (name: string) =>
    name.split(".").some((_, index, parts) => index > 0 && isThere.has(parts.slice(index).join(".")));
  const outline = spellings.some(endsInAnother)
    ? await Promise.try(() => sources.get(file)?.outline()).catch(unlessRefused(null))
    : null;
  const symbols = outline?.symbols ?? [];
  const groups = Map.groupBy(spellings, (name) => resolveSymbol(symbols, name)[0]?.name ?? name);
  return new Map([...groups.values()].flatMap((names) => {
    const longest = names.reduce((a, b) => b.length > a.length ? b : a);
    return names.map((name) => [name, longest] as const);
  }));
}

export async function joinHeadings(tidy: Tidy): Promise<void> {
  const { tx, project } = tidy;
  for (const [path, { notes, headings }] of tidy.files()) {
    const file = subjectOf(path);
    if (file === null) continue;
    const spellings = await spellingsOf(project, file, headings);
    const renamed = await assess(
      project,
      notes.filter(({ anchor }) => anchor!.symbol !== (spellings.get(anchor!.symbol!) ?? null)),
    );
    // A short name that meant another symbol when its note was made must not be given to this one.
    for (const note of renamed) if (note.orphaned) spellings.set(note.anchor!.symbol!, note.anchor!.symbol!);

    for (const [name, found] of Map.groupBy(headings, (heading) => spellings.get(heading)!)) {
      if (found.length < 2) continue;
      tx.write(path, found.slice(1).reduce((text) => joinOne(text, name, new Set(found)), tx.read(path)!));
      tidy.did("joined", path, `Joined ${found.length} headings of ${name}.`);
    }
    for (const note of renamed) {
      const symbol = spellings.get(note.anchor!.symbol!)!;
      if (symbol !== note.anchor!.symbol) {
        handOver(tx, [note], { path, id: idFor(tx, path, { file, symbol }, note.text) });
      }
    }
  }
}

/** Moves all that stands under one more heading to the end of the first one that is spelled `name`. */
function joinOne(text: string, name: string, spellings: Set<string>): string {
  const { lines, sections } = parseShadowFile(text);
  const kept = sections.find(({ symbol }) => symbol === name);
  const other = sections.find((section) => section !== kept && spellings.has(section.symbol!))!;
  const end = contentEnd(lines, other);
  const body = lines.slice(other.start + 1, end).filter((_, at) =>
    ![other.placeholder, other.marker].includes(other.start + 1 + at)
  );
  const moved = body.slice(
    Math.max(0, body.findIndex((line) => !isBlank(line))),
    contentEnd(body, { start: 0, end: body.length }),
  );

  const without = removeBlock(text, { start: other.start, end });
  const file = parseShadowFile(without);
  const target = file.sections.find(({ symbol }) => symbol === name)!;
  if (moved.length === 0) return without;
  // Prose straight after a note would be read as part of it.
  const gap = target.entries.length > 0 && !moved[0].startsWith("- ") ? [""] : [];
  return addItem(without, file, target, target.entries, [...gap, ...moved]);
}
