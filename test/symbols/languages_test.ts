import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { ALGORITHM } from "../../src/code/sources.ts";
import { languageOf, LANGUAGES } from "../../src/languages.ts";
import { FINGERPRINT_VERSION, loadGrammar } from "../../src/symbols/mod.ts";

const parsed = LANGUAGES.filter(({ grammar }) => grammar);

Deno.test("the fingerprint's version names the pinned version of every grammar package", async () => {
  const packages = [
    "@vscode/tree-sitter-wasm",
    "tree-sitter-c",
    "@tree-sitter-grammars/tree-sitter-lua",
    "@tree-sitter-grammars/tree-sitter-kotlin",
    "tree-sitter-scala",
    "@repomix/tree-sitter-wasms",
  ];
  const used = await Promise.all(parsed.map(async ({ grammar }) => (await loadGrammar(grammar)).wasm[0]));
  assert.deepEqual(new Set(used), new Set(packages));
  const versions = packages.map((name) => manifest.dependencies[name]);
  assert.deepEqual(FINGERPRINT_VERSION.split("/").slice(1), versions);
});

Deno.test("fingerprints compare with those that the release stored", () => {
  const ledger = new URL("../fixtures/release-0.1.0/project/.shadow/_meta/ledger/", import.meta.url);
  const texts = readdirSync(ledger, { recursive: true }).filter((file) => file.endsWith(".jsonl"))
    .map((file) => Deno.readTextFileSync(new URL(file, ledger)));
  assert.deepEqual(new Set(texts.join("").match(/(?<="algo":")\w+/g)), new Set([ALGORITHM]));
});

Deno.test("each file has one language, and a language that can be mutated has a dialect", async () => {
  const files = LANGUAGES.flatMap(({ files }) => files.split(" "));
  assert.equal(new Set(files).size, files.length);
  for (const { grammar, mutable } of parsed) assert.equal(!!(await loadGrammar(grammar)).dialect, !!mutable, grammar);
  assert.deepEqual(
    ["a.pyw", "lib/a.rake", "a/Gemfile", "A.H", "py", "a.txt"].map(languageOf),
    ["Python", "Ruby", "Ruby", "C", null, null],
  );
});
