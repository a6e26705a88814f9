import { findLanguage } from "../languages.ts";
import { lazy } from "../lazy.ts";
import type { Grammar } from "./grammar.ts";

/**
 * Our algorithm's revision, then each grammar package's version, which a test holds against the pins. Fingerprints
 * compare only within one value.
 */
export const FINGERPRINT_VERSION = "1/0.3.1/0.24.1/0.4.1/1.1.0/0.24.0/0.1.17";

/** Rises when a text gains symbols, which outdates cached outlines and no fingerprint. */
export const OUTLINE_REVISION = 3;

/** The name of the grammar that reads this file, such as `python` or `tsx`. */
export function grammarOf(path: string): string | null {
  return findLanguage(path)?.grammar ?? null;
}

export function hasGrammar(path: string): boolean {
  return grammarOf(path) !== null;
}

/** A language's file. This does not load tree-sitter. */
export async function loadGrammar(name: string): Promise<Grammar> {
  return (await lazy<{ grammar: Grammar }>(`./languages/${name}.ts`, import.meta)).grammar;
}
