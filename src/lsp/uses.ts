import { loadUses } from "../code/uses/lazily.ts";
import { isResolvable, type Use } from "../code/uses/types.ts";
import { linesOf } from "../code/sources.ts";
import type { Position } from "../symbols/types.ts";
import type { View } from "./view.ts";

/** What the name at a position means. Null where it is a local, and undefined where that is not known. */
export async function useUnder({ project, source }: View, position: Position): Promise<Use | null | undefined> {
  if (!isResolvable(source)) return undefined;
  const around = linesOf(source)[position.line]?.slice(Math.max(position.character - 1, 0), position.character + 1);
  return /[\p{L}\w$]/u.test(around ?? "") ? await (await loadUses()).useAt(project, source, position) : null;
}
