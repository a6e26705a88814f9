/** Anchors in other people's code: `pkg:NAME::SYMBOL`, or `pkg:NAME` for a whole package. */
import type { Anchor } from "./anchor.ts";

const PREFIX = "pkg:";
/** ShadowFrog and release 0.1.0 pass over `_meta/`. Anywhere else they would take a package for a deleted file. */
export const PACKAGES_FOLDER = "_meta/dependencies";

const NAME = /^(?:[a-z]+:|@)?[\p{L}\p{N}_][\p{L}\p{N}_.~+-]*(?:\/[\p{L}\p{N}_][\p{L}\p{N}_.~+-]*)*$/u;

/** The name in `pkg:NAME`, which stands where an anchor has its file. Null for a file. */
export function packageOf(file: string): string | null {
  return file.startsWith(PREFIX) ? file.slice(PREFIX.length) : null;
}

export function isPackageName(name: string): boolean {
  return name.length <= 200 && NAME.test(name);
}

export function isOnPackage({ anchor }: { anchor: Anchor | null }): boolean {
  return anchor !== null && packageOf(anchor.file) !== null;
}

/** One flat folder, since Windows has no `:` in a name, and git often ignores a folder such as `lib/`. */
export function packagePath(name: string): string {
  return `${PACKAGES_FOLDER}/${name.replaceAll("/", "%2F").replaceAll(":", "%3A")}.md`;
}

/** The `pkg:NAME` that a shadow path stands for; null for any other path. */
export function packageAt(path: string): string | null {
  if (!path.startsWith(`${PACKAGES_FOLDER}/`) || !path.endsWith(".md")) return null;
  const name = path.slice(PACKAGES_FOLDER.length + 1, -".md".length).replaceAll("%2F", "/").replaceAll("%3A", ":");
  return packagePath(name) === path ? PREFIX + name : null;
}

const plain = (file: string): string => file.slice(PREFIX.length).replace(/^node:/, "");

/** One spelling for every way to import a name: `os::path.join` and `os.path::join`, or `node:fs` and `fs`. */
export function importedName({ file, symbol }: Anchor): string {
  const name = plain(file).replaceAll("/", ".");
  return symbol === null ? name : `${name}.${symbol.replace(/^default\./, "")}`;
}

/** Whether a note on `place` is about `used`. One on a whole package is about all that is in it. */
export function isAbout(place: Anchor, used: Anchor): boolean {
  if (place.symbol !== null) return importedName(place) === importedName(used);
  const whole = plain(place.file);
  const part = plain(used.file);
  // `lodash/fp` is part of `lodash`. Go's `net/http` is no part of `net`, though the names look the same.
  const isPart = part.startsWith(`${whole}/`) && !GO_FOLDERS.test(whole);
  return isPart || `${part}.${used.symbol}.`.startsWith(`${whole}.`);
}

/** Go's standard packages that have others below them. */
const GO_FOLDERS = /^(?:crypto|encoding|hash|html|image|io|log|math|mime|net|os|regexp|runtime|sync|testing|time)$/;
