import { hash } from "../hash.ts";
import type { Outline } from "./types.ts";

/** A hash of text that is blind to a BOM, to line endings and to the amount of blank space. */
export function textFingerprint(text: string): string {
  return hash(text.replace(/\s+/g, " ").trim());
}

/** The outline of a file that has no grammar. */
export function plainOutline(text: string, fingerprints = true): Outline {
  return { symbols: [], fingerprint: fingerprints ? textFingerprint(text) : "", broken: false, plain: true };
}
