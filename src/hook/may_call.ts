import { mayTouchCall } from "../code/uses/touched.ts";
import { readIfThere, statOf } from "../files.ts";
import { findLanguage } from "../languages.ts";
import { LARGE_SOURCE } from "../limits.ts";
import { withLineFeeds } from "./tools.ts";
import type { FileEdit, Placed } from "./types.ts";

/** An edit of a file with no notes may still begin to call what has some. This reads only that file's text. */
export function mayAddCall({ shadow, file, apply }: Placed<FileEdit>): boolean {
  const path = `${shadow.root}/${file}`;
  if (!findLanguage(file)?.resolves || (statOf(path)?.size ?? 0) > LARGE_SOURCE) return false;
  const old = withLineFeeds(readIfThere(path) ?? "");
  const text = apply(old);
  return text !== null && mayTouchCall(old.split("\n"), text.split("\n"));
}
