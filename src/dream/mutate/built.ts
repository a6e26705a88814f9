/** Tells a function that no test runs from one that is not compiled here, where the compiler lets anything stand. */
import { dialectOf } from "./dialects.ts";
import type { Mutant } from "./mutants.ts";
import type { WorkingCopy } from "./working_copy.ts";

/** Those aborts among some mutants whose functions the compiler was not seen to read. */
export async function unbuiltAmong(
  mutants: Mutant[],
  copy: WorkingCopy,
  command: string,
  timeoutMs: number,
): Promise<Mutant[]> {
  const aborts = mutants.filter(({ kind }) => kind === "abort");
  const dialect = aborts.length > 0 ? await dialectOf(aborts[0].file) : null;
  if (!dialect?.refusal) return [];
  const nameOf = (index: number) => `shadowBuilt${index}x`;
  const refused = aborts.map((mutant, index) => (
    { ...mutant, to: mutant.to.replace(dialect.abort, dialect.refusal!(nameOf(index))) }
  ));
  // Go stops at ten errors unless it is told to list all.
  const { output } = await copy.run(`GOFLAGS="$GOFLAGS -gcflags=-e"; ${command}`, copy.changesFor(refused), timeoutMs);
  return aborts.filter((_, index) => !output.includes(nameOf(index)));
}
