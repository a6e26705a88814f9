/** The notes that reach those who use a symbol. Hover, the call guard, `show` and code actions all ask here. */
import { isImported, type Target } from "../code/uses/types.ts";
import type { Anchor } from "../format/anchor.ts";
import { importedName, isAbout, packageAt, packageOf, PACKAGES_FOLDER } from "../format/packages.ts";
import { lazy } from "../lazy.ts";
import { loadLinked, storedOn, withoutTwins } from "./find.ts";
import { assess, type Note } from "./freshness/assess.ts";
import type { Project } from "./project.ts";
import { byTrust } from "./rank.ts";
import type { StoredNote } from "./stored.ts";

type Wanted = (note: StoredNote) => boolean;

export const loadLinkedCode = () => lazy<typeof import("./linked/code.ts")>("./linked/code.ts", import.meta);

/** In trust order. Judging freshness reads code, so it is spent only on the notes that are `wanted`. */
export async function notesOn(project: Project, target: Target, wanted: Wanted = () => true): Promise<Note[]> {
  if (!isImported(target)) return (await assess(project, await storedOn(project, target, wanted))).sort(byTrust);
  const used = { file: `pkg:${target.package}`, symbol: target.symbol };
  return await gather(project, used, (place) => isAbout(place, used), wanted);
}

/** All that is known at a `pkg:` anchor. A package or a class takes in its members. */
export function notesInPackage(project: Project, anchor: Anchor): Promise<Note[]> {
  const isWithin = (place: Anchor) => `${importedName(place)}.`.startsWith(`${importedName(anchor)}.`);
  return gather(project, anchor, isWithin, () => true);
}

async function gather(project: Project, at: Anchor, fits: (place: Anchor) => boolean, wanted: Wanted): Promise<Note[]> {
  const name = packageOf(at.file)!;
  const firstPart = (file: string) => importedName({ file, symbol: null }).split(".")[0];
  const onPackage = ({ shadow, files }: Project) =>
    shadow.list(PACKAGES_FOLDER).filter((path) => firstPart(packageAt(path) ?? "") === firstPart(at.file))
      .flatMap((path) => files.read(path).notes).filter((note) => fits(note.anchor!));
  const own = await assess(project, onPackage(project).filter(wanted));
  const linked = await (await loadLinked()).fromLinks(project, async (linked) => {
    const { storedInExport, storedOnExport } = await loadLinkedCode();
    const onCode = at.symbol === null
      ? storedInExport(linked, name)
      : await storedOnExport(linked, { package: name, symbol: at.symbol });
    return [...onPackage(linked), ...onCode].filter(wanted);
  });
  return withoutTwins([...own, ...linked]).sort(byTrust);
}
