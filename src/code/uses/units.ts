import type { Node } from "web-tree-sitter";
import { familyOf } from "../../languages.ts";
import { lazy } from "../../lazy.ts";
import type { Binder, Bindings, Focus, Resolution } from "../../symbols/bindings.ts";
import { asInEditor, codeOf, load } from "../../symbols/parser.ts";
import { grammarOf } from "../../symbols/registry.ts";
import type { Outline } from "../../symbols/types.ts";
import type { SourceFile } from "../sources.ts";

/** One version of a file, with its names. */
export interface Unit {
  source: SourceFile;
  language: Resolution;
  bindings: Bindings;
}

const languages = new Map<string, Promise<{ resolution: Resolution }>>();
const wholes = new WeakMap<SourceFile, Promise<Unit>>();
const surfaces = new WeakMap<SourceFile, Promise<Unit>>();

export function wholeUnit(source: SourceFile): Promise<Unit> {
  return wholes.get(source) ?? wholes.set(source, unitOf(source, () => true)).get(source)!;
}

/** What other files see of it. */
export function surfaceUnit(source: SourceFile): Promise<Unit> {
  return surfaces.get(source) ?? surfaces.set(source, unitOf(source, () => false)).get(source)!;
}

export async function unitOf(source: SourceFile, focus: Focus): Promise<Unit> {
  const family = familyOf(source.file);
  if (!languages.has(family)) languages.set(family, lazy(`../../symbols/languages/${family}_uses.ts`, import.meta));
  const [{ resolution }, parser] = await Promise.all([languages.get(family)!, load(grammarOf(source.file)!)]);
  const text = asInEditor(source.text);
  const bind = (root: Node) => {
    const binder = new resolution.Binder(text, focus);
    binder.readFile(root);
    return { bindings: binder, isBroken: root.hasError };
  };
  const parse = () => {
    const tree = parser.parse(codeOf(parser, text));
    try {
      return bind(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
  const { bindings, isBroken } = await source.withLiveTree?.(bind) ?? parse();
  if (isBroken) addSwallowed(bindings, await source.outline());
  return { source, language: resolution, bindings };
}

/** A syntax error can swallow the definitions after it, which the outline still finds. */
function addSwallowed({ top, exports }: Binder, { symbols }: Outline): void {
  for (const { name, parent, secondary, nameRange } of symbols) {
    if (parent !== null || secondary) continue;
    const bindings = top.names.get(name) ?? exports.names.get(name) ??
      [{ position: nameRange.start, isDefinition: true }];
    for (const { names } of [top, exports]) if (!names.has(name)) names.set(name, bindings);
  }
}
