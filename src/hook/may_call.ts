import { mayTouchCall, touchedLines } from "../code/uses/touched.ts";
import { readIfThere, statOf } from "../files.ts";
import { familyOf, findLanguage } from "../languages.ts";
import { LARGE_SOURCE } from "../limits.ts";
import { withLineFeeds } from "./tools.ts";
import type { FileEdit, Placed } from "./types.ts";

const MOST_LINES = 20;

const verdicts = new WeakMap<Placed<FileEdit>, boolean>();

/** An edit of a file with no notes may still begin to call what has some. This reads only that file's text. */
export function mayAddCall(edit: Placed<FileEdit>): boolean {
  return verdicts.get(edit) ?? verdicts.set(edit, hasCallNear(edit)).get(edit)!;
}

function hasCallNear({ shadow, file, apply }: Placed<FileEdit>): boolean {
  const path = `${shadow.root}/${file}`;
  if (!findLanguage(file)?.resolves || (statOf(path)?.size ?? 0) > LARGE_SOURCE) return false;
  const old = withLineFeeds(readIfThere(path) ?? "");
  const text = apply(old);
  if (text === null) return false;
  const [before, after] = [old, text].map((each) => each.split("\n"));
  if (/^(?:python|javascript)$/.test(familyOf(file)) && !/import\s*\*/.test(text)) {
    for (const line of touchedLines(before, after).slice(0, MOST_LINES)) {
      after[line] = withoutBuiltIns(after[line], text);
    }
  }
  return mayTouchCall(before, after);
}

/** Where all else is imported by name, a name that a file only ever calls is the language's own, as `print` is. */
function withoutBuiltIns(line: string, text: string): string {
  return line.replace(/(?<![\p{L}\w$.#@])(\w+)\(([^()]*)\)/gu, (call, name, given) => {
    const isBound = new RegExp(`\\b${name}\\b(?!\\()|(?:def|class|function)\\W+${name}\\b`).test(text);
    return isBound ? call : `${name} ${given}`;
  });
}
