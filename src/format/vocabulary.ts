import { UserError } from "../errors.ts";

/** The closed sets of words in a shadow. ShadowFrog's checker refuses any other. */
export const STATUSES = ["verified", "uncertain", "refuted"] as const;
/** In rising trust. */
export const SOURCES = ["exploration", "interaction", "user"] as const;
/** The gravest first. */
export const LABELS = ["security", "bug", "performance", "feature-gap", "tech-debt"] as const;
export const CROSS_CATEGORIES = [
  "pattern",
  "behavior",
  "edge-case",
  "contract",
  "performance",
  "intent",
  "warning",
  "history",
  "convention",
] as const;
export const DREAM_CATEGORIES = [
  "investigation",
  "bug hunting",
  "feature design",
  "refactoring",
  "optimization",
  "security audit",
] as const;
export const VERDICTS = ["useful", "dead_end"] as const;

export type Status = typeof STATUSES[number];
export type NoteSource = typeof SOURCES[number];
export type Label = typeof LABELS[number];
export type DreamCategory = typeof DREAM_CATEGORIES[number];
export type Verdict = typeof VERDICTS[number];

export function isOneOf<T extends string>(words: readonly T[], value: unknown): value is T {
  return words.includes(value as T);
}

export const FRESHNESSES = ["fresh", "changed", "orphaned", "expired", "unknown"] as const;
export const FINDING_CODES = [
  ...LABELS,
  "note",
  "edit-guard",
  "changed",
  "orphaned",
  "format",
  "upkeep",
  "reworded",
  "regression",
  "call-guard",
  "removed",
] as const;
/** The loudest first. */
export const SEVERITIES = ["error", "warning", "information", "hint"] as const;

export type Freshness = typeof FRESHNESSES[number];
export type FindingCode = typeof FINDING_CODES[number];
export type Severity = typeof SEVERITIES[number];

/** The one of the `known` words that somebody typed. */
export function wordOf<T extends string>(what: string, known: readonly T[], given: string): T {
  const value = given.trim().toLowerCase();
  if (isOneOf(known, value)) return value;
  throw new UserError(`${JSON.stringify(given)} is not a ${what}; use one of ${known.join(", ")}.`);
}
