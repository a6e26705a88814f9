import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { ownWords } from "../../packages/temporal/discretion.ts";
import { repositoryAt } from "../../packages/temporal/remote.ts";
import { explain } from "../../src/dream/agents/failure.ts";
import { DreamerUnavailable } from "../../src/dream/errors.ts";
import { project } from "../dream/campaign/support.ts";
import { CHECKOUT } from "../support/repo.ts";

const read = (file) => readFileSync(join(CHECKOUT, file), "utf8");

Deno.test("nothing outside the package names Temporal's SDK, or imports the package", () => {
  const sources = ["src", "plugins", "bench"].flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true }).filter((file) => file.endsWith(".ts")).map((file) =>
      join(folder, file)
    )
  );
  const leads = /@temporalio|(?:from |import\()"[^"]*packages\/temporal/;
  assert.deepEqual(
    [...sources, "package-lock.json"].filter((file) => leads.test(read(file))),
    [],
  );
});

Deno.test("clones of one repository meet on one queue, however they write its address", () => {
  const named = (...urls) => [...new Set(urls.map((url) => repositoryAt(url, "/srv/clone")))];
  assert.deepEqual(
    named(
      "https://forge.invalid/team/Kiln",
      "https://bot:token@forge.invalid/team/kiln.git/",
      "git@forge.invalid:team/kiln.git",
      "ssh://git@forge.invalid:22/team/kiln",
    ),
    ["forge.invalid/team/kiln"],
  );
  assert.deepEqual(named("../kiln.git", "/srv/kiln", "file:///srv/kiln.git", "/srv/kiln/.git"), ["/srv/kiln"]);
  assert.equal(named("git@forge.invalid:team/kiln", "git@forge.invalid:fork/kiln").length, 2);
});

Deno.test("whatever a failing agent prints, none of it is told to the history", async () => {
  const piece = fc.constantFrom("KEY", " ", "(", ")", '"', ": ", "; ", "\n", "401 ", "quota ", "Error ");
  await fc.assert(
    fc.property(fc.array(piece), fc.constantFrom(0, 1, 127, null), (pieces, code) => {
      const error = explain("claude", pieces.join(""), code);
      assert.doesNotMatch(ownWords(error.message, error instanceof DreamerUnavailable), /KEY/);
    }),
    { seed: 1, numRuns: 500 },
  );
  assert.equal(ownWords("It was cancelled."), "It was cancelled.");
});

Deno.test("bad flags are refused before the SDK is needed", async () => {
  using repo = project();
  const cases = [
    [["worker"], /--temporal is missing/],
    [["--temporal", "127.0.0.1"], /--temporal cannot be "127.0.0.1"; give the server's HOST:PORT/],
    [["worker", "--temporal", "127.0.0.1:99999"], /--temporal cannot be/],
    [["worker", "--count", "2"], /dream worker does not expect --count/],
    [["--task-queue", "ours"], /add --temporal/],
  ];
  await Promise.all(cases.map(async ([args, message]) => {
    const { code, stderr } = await repo.run(["dream", ...args]);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }));
});
