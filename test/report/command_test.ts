import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pageDreams } from "../../src/report/lineage.ts";
import { KILN, kilnRepo } from "../support/dreams.ts";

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
