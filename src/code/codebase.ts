import type { Shadow } from "../store/shadow.ts";
import type { Past } from "./past.ts";
import type { SourceFile, Sources } from "./sources.ts";

/** The code that a shadow describes, today and in the past. */
export interface Codebase {
  shadow: Shadow;
  sources: Sources;
  past: Past;
}

/** A file as a commit has it, by default HEAD; null where it has none. */
export async function committedVersion(
  { past, sources }: Codebase,
  file: string,
  commit?: string,
): Promise<SourceFile | null> {
  const at = commit ?? await past.head();
  const blob = at && await past.idAt(at, file);
  if (!blob) return null;
  const saved = sources.saved(file);
  return await saved?.blob() === blob ? saved : await sources.at(file, blob);
}
