import { findLanguage } from "../../languages.ts";
import { LARGE_SOURCE } from "../../limits.ts";
import type { Range } from "../../symbols/types.ts";
import type { SourceFile } from "../sources.ts";

/** A definition in the repository. `symbol` is its full name in that file's outline. */
export interface Defined {
  file: string;
  symbol: string;
}

/**
 * A name from outside the repository, spelt as the using file imports it: `requests` and `Session.get`, `node:fs` and
 * `readFile`, `net/http` and `Get`, `serde_json` and `from_str`, `java.util` and `List.add`.
 */
export interface Imported {
  package: string;
  /** Dotted in every language. A module that is itself called, or its default export, is `default`. */
  symbol: string;
}

export type Target = Defined | Imported;

/** A name in a file, and what it means. */
export interface Use {
  /** Of the last name: `fire` in `kiln.fire()`. */
  range: Range;
  target: Target;
  isCall: boolean;
  /** Where a class is called, the constructor that runs. */
  initializer?: Target;
}

/** This loads no parser. */
export function isResolvable(source: Pick<SourceFile, "file" | "text">): boolean {
  return findLanguage(source.file)?.resolves === true && source.text.length <= LARGE_SOURCE;
}

export function targetsOf({ target, initializer }: Use): Target[] {
  return initializer ? [target, initializer] : [target];
}

export function isImported(target: Target): target is Imported {
  return "package" in target;
}

/** As an anchor spells it. */
export function printTarget(target: Target): string {
  return `${isImported(target) ? `pkg:${target.package}` : target.file}::${target.symbol}`;
}
