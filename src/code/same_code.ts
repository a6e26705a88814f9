import { parseAnchor } from "../format/anchor.ts";
import type { Fingerprint } from "../format/ledger.ts";
import type { Codebase } from "./codebase.ts";
import { fingerprintIn, sourceOfFingerprint } from "./fingerprints.ts";
import { valuesReadBy } from "./names.ts";
import { ALGORITHM, type SourceFile } from "./sources.ts";

/** Whether a text has the very code that a fingerprint was taken of, values included. Null where there is no telling. */
export async function hasCodeOf(
  codebase: Codebase,
  source: SourceFile | null,
  fingerprint: Fingerprint,
): Promise<boolean | null> {
  const { symbol } = parseAnchor(fingerprint.now ?? fingerprint.anchor);
  const is = source && fingerprintIn(await source.outline(), symbol);
  if (fingerprint.blob === null) return is === null;
  let { hash, reads } = fingerprint;
  // The first release kept no fingerprints of values.
  if (fingerprint.algo !== ALGORITHM || (symbol !== null && is !== null && hash === is && !reads)) {
    const old = await sourceOfFingerprint(codebase, fingerprint);
    if (!old) return hash === is || null;
    const then = parseAnchor(fingerprint.anchor).symbol;
    hash = fingerprintIn(await old.outline(), then);
    reads = then !== null && hash === is ? await valuesReadBy(codebase, old, then) : undefined;
  }
  const values = Object.entries(reads ?? {});
  if (hash !== is || !source || symbol === null || values.length === 0) return hash === is;
  const now = await valuesReadBy(codebase, source, symbol);
  return values.every(([name, value]) => now[name] === value);
}
