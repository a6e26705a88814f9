import { hash } from "../hash.ts";

/** What Markdown would read as structure at the start of a bullet. ShadowFrog skips a preference that opens with `[`. */
const MARKER = /^\\*(?:#{1,6}(?:\s|$)|[-*+](?:\s|$)|[-*_\s]+$|\d+[.)](?:\s|$)|>|```|~~~|<!--|\[)/;

/** A claim is stored on one line, so that none of it can be read as structure, also by Python's `splitlines`. */
export function oneLine(text: string): string {
  return text.split(/[\p{Cc}\u2028\u2029\uFEFF]+/u).map((part) => part.trim()).filter(Boolean).join(" ").toWellFormed();
}

export function escapeClaim(text: string): string {
  return MARKER.test(text) ? `\\${text}` : text;
}

export function unescapeClaim(text: string): string {
  return text.startsWith("\\") && MARKER.test(text) ? text.slice(1) : text;
}

/** Equal for claims that differ only in case, spacing or a final full stop, and for no others. */
export function claimKey(text: string): string {
  const isPlain = !/[^ -~]| {2}/.test(text);
  const key = (isPlain ? text : text.replace(/\s+/g, " ").normalize()).trim().toLowerCase();
  return key.endsWith(".") ? key.slice(0, -1).trimEnd() : key;
}

/**
 * A note's id: six digits for its home (an anchor, `_cross/SLUG` or `_prefs`) and six for its text. The second half
 * finds a note that was moved by hand. Users store ids, so this must never change.
 */
export function noteId(home: string, text: string): string {
  return hash(home).slice(-6) + hash(claimKey(text)).slice(-6);
}

/** For a claim whose id another claim of the same home has already: other digits of its hash. */
export function secondId(id: string, text: string): string {
  return id.slice(0, 6) + hash(claimKey(text)).slice(1, 7);
}

export function haveSameText(id: string, other: string): boolean {
  return id.length === other.length && id.slice(6) === other.slice(6);
}

/** A file name or branch name from the first words of a text. */
export function slugOf(text: string, words = 6): string {
  const found = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return found.slice(0, words).join("-").slice(0, 60).replace(/-$/, "") || hash(text).slice(-6);
}

/** Cuts a text to a length, with an ellipsis. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "").trimEnd()}…`;
}
