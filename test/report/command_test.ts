import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pageDreams } from "../../src/report/lineage.ts";
import { frogDream, KILN, kilnRepo } from "../support/dreams.ts";
import { testWith } from "../support/programs.ts";
import { panelOf, reportOf, texts } from "./browser.ts";

Deno.test("The page goes where it is told, and otherwise leaves the working tree clean", async () => {
  using repo = kilnRepo({ "sub/kiln.mjs": KILN });
  const { file, ...counts } = await repo.json("report");
  assert.deepEqual(counts, { notes: 0, dreams: 0, securityDreams: 0 });
  assert.match(Deno.readTextFileSync(file), /^<!doctype html>/);
  assert.equal(repo.git("status", "--porcelain"), "");
  await repo.run(["report", "-o", "new folder/page.html"], { cwd: "sub" });
  assert.match(repo.read("sub/new folder/page.html"), /<\/html>\n$/);
});

Deno.test("A place that cannot take the page is refused by name", async () => {
  using repo = kilnRepo();
  const causes = { ".": /is a folder/, "-": /goes to a file/, "kiln.mjs/page.html": /page\.html cannot be written/ };
  for (const [place, cause] of Object.entries(causes)) {
    const { code, stderr } = await repo.run(["report", "-o", place]);
    assert.equal(code, 2);
    assert.match(stderr, cause);
  }
});

testWith(["chromium"], "A damaged archive costs only the damaged parts, and a long patch is cut", async () => {
  using repo = kilnRepo();
  const about = (text) => ({ discoveries: [{ anchor: "kiln.mjs::cool", text }] });
  const broken = frogDream(repo, "broken", about("It can go below zero."));
  const long = frogDream(repo, "long", about("It takes off 100."));
  await repo.json("reconcile");
  repo.write({
    [`${broken.folder}/manifest.json`]: "{",
    [`${long.folder}/patch.diff`]: "+generated\n".repeat(20_000),
  });
  await using report = await reportOf(repo);
  await report.visit(async (page) => {
    await page.locator(".results").getByText("below zero").click();
    assert.match(await (await panelOf(page, "below zero")).textContent(), /\+1;.*is not valid JSON/);
  });
  await report.visit(async (page) => {
    assert.deepEqual(await texts(await panelOf(page, "long"), ".notice"), [
      "Only the first 100,000 characters of patch.diff are shown.",
    ]);
  }, { hash: `#dream/${long.id}` });
});

testWith(["chromium"], "A target counts as skipped until a later dream reaches it", async () => {
  using repo = kilnRepo();
  const ours = (targets, skipped) => ({
    shadow_ls: { version: 1, base: "", start: "", agent: "command", targets, skipped },
  });
  const [cool, plan, turn] = ["kiln.mjs::cool", "ramp.mjs::plan", "dial.mjs::turn"];
  frogDream(repo, "first", ours([turn], [cool, plan, turn].map((target) => ({ target, reason: "No test." }))));
  frogDream(repo, "second", ours([cool], []));
  await using report = await reportOf(repo);
  await report.visit(async (page) => assert.deepEqual(await texts(page, ".row:has(.reason) .place"), [plan, turn]));
});

Deno.test("Whatever parents dreams name, each is drawn once, within its parent's arc", async () => {
  await fc.assert(
    fc.property(fc.array(fc.option(fc.nat(12)), { maxLength: 12 }), (parents) => {
      const placed = pageDreams(
        parents.map((parent, id) => ({ id: `${id}`, parent: parent === null ? null : `${parent}`, category: "other" })),
      );
      assert.deepEqual(placed.map(({ id }) => Number(id)).sort((a, b) => a - b), [...parents.keys()]);
      for (const [index, { parent, depth, arc }] of placed.entries()) {
        const above = placed.slice(0, index).findLast((dream) => dream.depth < depth);
        const { id, arc: [from, to] } = above ?? { id: null, arc: [0, 1] };
        assert.equal(parent, id);
        assert.ok(from <= arc[0] && arc[0] < arc[1] && arc[1] <= to);
      }
    }),
    { seed: 1 },
  );
});

testWith(["chromium"], "A folder's tile is hatched for the share of it that nobody has looked at", async () => {
  using repo = kilnRepo({ "lib/top.mjs": KILN, "lib/deep/a.mjs": KILN, "lib/deep/b.mjs": KILN.repeat(3) });
  await repo.json("record", "lib/deep/a.mjs::cool", "It can go below zero.");
  await using report = await reportOf(repo);
  await report.visit(async (page) => {
    assert.equal(await page.locator(".tile .unseen").evaluate(({ style }) => style.height), "75%");
  });
});
