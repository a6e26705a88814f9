/** Which files `mutate` can change, and in what dialect. */
import { familyOf, findLanguage } from "../../languages.ts";
import { grammarOf, loadGrammar } from "../../symbols/registry.ts";
import type { Dialect } from "../../symbols/splice.ts";

/** A family of languages, which one test runner serves. */
export type Language = string;

export function languageOf(file: string): Language | null {
  return findLanguage(file)?.mutable ? familyOf(file) : null;
}

export async function dialectOf(file: string): Promise<Dialect> {
  return (await loadGrammar(grammarOf(file)!)).dialect!;
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__)\//;
const TEST_NAME = /(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|[^/]*[._-](?:test|spec)\.\w+)$/;
/** Code that nobody expects the tests to check. */
const ASIDE_FOLDER =
  /(?:^|\/)(?:node_modules|vendor|third_party|testdata|fixtures|__mocks__|examples?|docs?|bench(?:es|marks?)?|dist)\//;
/** A hidden path holds a tool, such as the Yarn that runs the tests. */
const ASIDE_NAME =
  /(?:^|\/)\.[^./]|(?:^|\/)(?:conftest\.py|setup\.py|build\.rs)$|\.(?:d\.[cm]?ts|pyi|(?:min|config)\.\w+|pb\.go)$/;

export function isTestFile(file: string): boolean {
  return languageOf(file) !== null && (TEST_FOLDER.test(file) || TEST_NAME.test(file));
}

/** Whether a file is the project's own code, in a language that can be mutated. */
export function isMutable(file: string): boolean {
  return languageOf(file) !== null && !isTestFile(file) && !ASIDE_FOLDER.test(file) && !ASIDE_NAME.test(file);
}
