/** A note's id changes when it moves, and links to it must not die of that. */
import { readEvent } from "../format/ledger.ts";
import { LEDGER_FOLDER } from "../format/paths.ts";
import type { Shadow } from "../store/shadow.ts";
import { decode } from "../text.ts";
import type { PageData } from "./data.ts";

export function laterIds(shadow: Shadow): PageData["laterIds"] {
  const events = shadow.list(LEDGER_FOLDER)
    .flatMap((path) => decode(shadow.readBytes(path)!).split("\n").filter((line) => /"(?:moved|forgotten)"/.test(line)))
    .map(readEvent).filter((event) => event !== null).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return Object.fromEntries(events.flatMap((event): [string, string | null][] => {
    if (event.type === "forgotten") return [[event.id, null]];
    return event.type === "moved" && event.from ? [[event.from.id, event.id]] : [];
  }));
}
