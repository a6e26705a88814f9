/** The notes that reach those who use a symbol. Hover, the call guard, `show` and code actions all ask here. */
import { isImported, type Target } from "../code/uses/types.ts";
import { resolveSymbol } from "../format/anchor.ts";
import { storedAbout } from "./find.ts";
import { assess, type Note } from "./freshness/assess.ts";
import type { Project } from "./project.ts";
import { byTrust } from "./rank.ts";
import type { StoredNote } from "./stored.ts";

/** In trust order. Judging freshness reads code, so it is spent only on the notes that are `wanted`. */
export async function notesOn(
  project: Project,
  target: Target,
  wanted: (note: StoredNote) => boolean = () => true,
): Promise<Note[]> {
  if (isImported(target)) return [];
  const { file, symbol } = target;
  const stored = storedAbout(project, file).filter(wanted);
  if (stored.length === 0) return [];
  const symbols = (await project.sources.get(file)?.outline())?.symbols ?? [];
  // A note that only involves the symbol is about other code, and says nothing to its callers.
  const isOn = ({ anchor, refs }: StoredNote) =>
    (anchor ? [anchor] : refs).some((place) =>
      place.file === file && place.symbol !== null && resolveSymbol(symbols, place.symbol)[0]?.name === symbol
    );
  return (await assess(project, stored.filter(isOn))).sort(byTrust);
}
