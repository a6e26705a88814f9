/** From a name in one file to its definition, on demand. Load this lazily, for a source that `isResolvable`. */
import type { Position } from "../../symbols/types.ts";
import type { Codebase } from "../codebase.ts";
import type { SourceFile } from "../sources.ts";
import { Resolver } from "./resolver.ts";
import type { Use } from "./types.ts";
import { unitOf, wholeUnit } from "./units.ts";

export { addedCalls } from "./added.ts";

/** Null where the name is a local, or there is no name; undefined where it could be anything. */
export async function useAt(
  codebase: Codebase,
  source: SourceFile,
  { line, character }: Position,
): Promise<Use | null | undefined> {
  const unit = await wholeUnit(source);
  // A cursor just past a name is still on it.
  const mention = unit.bindings.mentions.findLast(({ name, position }) =>
    position.line === line && position.character <= character && character <= position.character + name.length
  );
  return mention ? await new Resolver(codebase, unit).useOf(mention) : null;
}

/** The calls on some lines, or in the whole file, that resolve. */
export async function callsIn(codebase: Codebase, source: SourceFile, spans?: [number, number][]): Promise<Use[]> {
  const focus = (first: number, last: number) => spans?.some(([from, to]) => from <= last && first <= to) ?? true;
  const unit = await (spans ? unitOf(source, focus) : wholeUnit(source));
  const resolver = new Resolver(codebase, unit);
  const uses: Use[] = [];
  for (const mention of unit.bindings.mentions) {
    const use = mention.call && focus(mention.position.line, mention.position.line) && await resolver.useOf(mention);
    if (use) uses.push(use);
  }
  return uses;
}
