import assert from "node:assert/strict";
import * as fc from "fast-check";
import { reconcile } from "../../src/dream/reconcile/mod.ts";
import { check } from "../../src/check/mod.ts";
import { meditate } from "../../src/upkeep/meditate/mod.ts";
import { allStored } from "../../src/notes/find.ts";
import { update } from "../../src/upkeep/update/mod.ts";
import { claimKey } from "../../src/format/claim.ts";
import { frogDream, kilnRepo, PATCH, withProject } from "../support/dreams.ts";
import { markdown, runs } from "../support/fuzz.ts";
import { Repo } from "../support/repo.ts";

const place = fc.constantFrom(
  "kiln.mjs::cool",
  "kiln.mjs::Kiln",
  "ramp.mjs",
  "dial.mjs::turn",
  "gone.mjs::f",
  "",
  "::",
  "../out.mjs::f",
  "/tmp/out.mjs",
  ".git/config",
  "_meta/state.json",
  "a/../../out",
  "kiln.mjs::x`\n## y",
  "a\\..\\b",
  "a\0b",
);
const wild = (usual) => fc.oneof({ arbitrary: usual, weight: 12 }, fc.jsonValue({ maxDepth: 1 }));
const claim = {
  text: wild(fc.oneof(fc.lorem(), markdown)),
  status: wild(fc.constantFrom("verified", "refuted", "Uncertain")),
  labels: wild(fc.constantFrom("bug", ["security"], [], "x])_")),
};
const some = (fields, requiredKeys) =>
  wild(fc.array(fc.record({ ...claim, ...fields }, { requiredKeys }), { maxLength: 3 }));
const manifest = fc.record({
  title: wild(markdown),
  parent_branch: wild(fc.constantFrom("main", "--output=x", "a|b\n")),
  discoveries: some({ anchor: wild(place), also_involves: wild(fc.array(place, { maxLength: 3 })) }, [
    "text",
    "anchor",
  ]),
  cross_cutting: some({ slug: wild(place), title: wild(markdown), refs: wild(fc.array(place, { maxLength: 4 })) }, [
    "text",
  ]),
}, { requiredKeys: [] });
const patch = fc.oneof(fc.uint8Array(), place.map((path) => PATCH.replaceAll("try.mjs", path)));

function assertOnlyShadowWritten(repo) {
  assert.equal(repo.git("status", "--porcelain", "--ignored", "--", ":!.shadow"), "");
  assert.deepEqual([...Deno.readDirSync(repo.base)].map(({ name }) => name).filter((name) => name !== "import"), [
    "project",
  ]);
}

Deno.test("any manifest, report and patch is reconciled or refused by name, and the other dreams go on", async () => {
  const dreams = fc.array(fc.tuple(manifest, markdown, patch), { minLength: 4, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(dreams, async (all) => {
      using repo = kilnRepo();
      for (const [fields, report, diff] of all) {
        frogDream(repo, "odd", fields, { files: { "report.md": report, "patch.diff": diff } });
      }
      frogDream(repo, "sound", { discoveries: [{ anchor: "kiln.mjs::cool", text: "Sound." }] });
      await withProject(repo, reconcile);
      assert.match(repo.read(".shadow/kiln.mjs.md"), /^- Sound\.$/m);
      const stored = await withProject(repo, allStored);
      assert.deepEqual(stored.filter(({ source }) => source !== "exploration"), []);
      assertOnlyShadowWritten(repo);
    }),
    { ...runs(8), endOnFailure: true },
  );
});

Deno.test("check, update and meditate take any shadow files, and lose no claim", async () => {
  const names = ["a.py.md", "b.py.md", "gone.py.md", "_cross/s.md", "_prefs.md", "_index.md", "_dreams/_index.md"];
  const files = fc.record(Object.fromEntries(names.map((name) => [`.shadow/${name}`, markdown])));
  await fc.assert(
    fc.asyncProperty(files, async (shadow) => {
      using repo = Repo.create({
        "a.py": "def f(): pass\nclass K:\n  def m(self): pass\n",
        "b.py": "def g(): pass\n",
        ...shadow,
      });
      const claims = async () => new Set((await withProject(repo, allStored)).map(({ text }) => claimKey(text)));
      const before = await claims();
      for (const work of [check, update, meditate]) await withProject(repo, work);
      // A note with no metadata has no end, so indented prose can join it once a marker between them is removed.
      const after = [...await claims()];
      assert.deepEqual([...before].filter((claim) => !after.some((text) => text.startsWith(claim))), []);
      assertOnlyShadowWritten(repo);
    }),
    { ...runs(15), endOnFailure: true },
  );
});
