import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Worktree } from "../machine/worktree.ts";

const KEPT_CHARACTERS = 4000;

/** Output as a receipt holds it: short, plain, and with no path of this machine's worktree, checkout or home. */
export function receiptOutput(
  output: string,
  worktree: Pick<Worktree, "path" | "top" | "scratch" | "checkout">,
): string {
  const { path, top, scratch, checkout } = worktree;
  const places = [[path, "."], [top, "<repository>"], [dirname(scratch), "<worktree>"], [checkout, "<checkout>"], [
    Deno.env.get("HOME"),
    "~",
  ]];
  let text = stripVTControlCharacters(output).replace(/\r\n?/g, "\n").replaceAll("\0", "");
  for (const [place, name] of places) {
    if (place && place !== "/") {
      text = text.replace(new RegExp(`(?<![\\w.])${RegExp.escape(place)}(?![\\w-])`, "g"), name!);
    }
  }
  text = text.trim();
  if (text.length <= KEPT_CHARACTERS) return text;
  // A test runner ends with its verdict, so most of the room goes to the tail.
  const head = KEPT_CHARACTERS / 4;
  return `${text.slice(0, head)}\n[…]\n${text.slice(head - KEPT_CHARACTERS)}`.toWellFormed();
}
