/** The real model. SHADOW_TEST_MODEL names a `search-model` folder that `shadow-ls setup search` has made. */
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { KILN, shadowOf } from "../support/kiln.ts";
import { testWith } from "../support/programs.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

export const MODEL = Deno.env.get("SHADOW_TEST_MODEL");

export function testWithModel(programs, name, fn) {
  const hasPackages = existsSync(join(CHECKOUT, "packages/search/node_modules"));
  const lacking = [!MODEL && "SHADOW_TEST_MODEL", !hasPackages && "packages/search/node_modules"].filter(Boolean);
  testWith([...programs, ...lacking], name, fn);
}

export const entry = (text, status = "verified") => `- ${text}\n  _(${status}, source: exploration)_`;

/** It shares no word with its note, nor any through the thesaurus. */
export const SYMPTOM = "pottery shatters from thermal shock";
export const ANSWER = "Opening the door early cracks hot ceramics.";
export const NOTES = {
  ...KILN,
  ...shadowOf(
    "oven/kiln.py",
    "## `Kiln.fire`",
    entry("Gives up after maxRetries attempts."),
    entry("Hot porcelain breaks in a cold draught.", "refuted"),
    "## `Kiln.cool`",
    entry(ANSWER),
  ),
  ...shadowOf("oven/ramp.py", "## `plan`", entry("Sorts the steps alphabetically.")),
  ...shadowOf("ui/dial.py", "## `Dial.set`", entry("Stores the value unchecked.")),
};

/** A project whose user has a data folder of their own, at `repo.data`. */
export function repoWithoutModel(files = NOTES) {
  const repo = Repo.create(files);
  repo.env.XDG_DATA_HOME = join(repo.base, "data");
  return Object.assign(repo, { data: join(repo.base, "data/shadow-ls") });
}

export function repoWithModel(files = NOTES) {
  const repo = repoWithoutModel(files);
  cpSync(MODEL, join(repo.data, "search-model"), { recursive: true });
  return repo;
}

export async function searched(repo, ...args) {
  const { code, stdout, stderr } = await repo.run(["search", ...args, "--json"]);
  assert.equal(code, 0, stderr);
  return { texts: JSON.parse(stdout).discoveries.map(({ text }) => text), stderr };
}

export async function assertFindsByMeaning(repo) {
  assert.deepEqual(await searched(repo, SYMPTOM, "--limit", "1"), { texts: [ANSWER], stderr: "" });
}
