import type { Node } from "web-tree-sitter";
import { familyOf } from "../../languages.ts";
import { lazy } from "../../lazy.ts";
import type { Bindings, Focus, Resolution } from "../../symbols/bindings.ts";
import { asInEditor, codeOf, load } from "../../symbols/parser.ts";
import { grammarOf } from "../../symbols/registry.ts";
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
    return binder;
  };
  const parse = () => {
    const tree = parser.parse(codeOf(parser, text));
    try {
      return bind(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
  return { source, language: resolution, bindings: await source.withLiveTree?.(bind) ?? parse() };
}
