import assert from "node:assert/strict";
import { Shadow } from "../../src/store/shadow.ts";
import { recover } from "../../src/store/transaction.ts";
import { testWith } from "../support/programs.ts";
import { lands, runWithFault, some, writesOf } from "./strace.ts";
import { ADDED, busyRepo, claims, KEPT, savepoint, timeless, WRITERS } from "./work.ts";

const HAND = "- Written by hand.\n  _(verified, source: user)_\n";

for (const [name, args] of Object.entries(WRITERS)) {
  testWith(["strace"], `${name}, killed or failing at any write, lands whole or not at all`, async (t) => {
    using repo = await busyRepo();
    const restore = savepoint(repo);
    const before = timeless(repo);
    const all = [...KEPT, ...ADDED[name]].sort();
    restore();
    const writes = await writesOf(repo, args);
    const after = timeless(repo);
    const landings = writes.filter(lands);
    assert.deepEqual(claims(repo), all);
    assert.ok(landings.length >= 2);
    const faults = [...new Set([...await some(landings.slice(1), 1), ...await some(writes, 1)])];

    /** The next command finds the old shadow or the new, and the same command then gives the new. */
    const settle = async ({ line }) => {
      await recover(new Shadow(repo.root));
      const found = timeless(repo);
      const isOld = JSON.stringify(found) === JSON.stringify(before);
      if (isOld) await repo.json(...args);
      assert.deepEqual(timeless(repo), after, line);
      return isOld;
    };

    await t.step(`SIGKILL at ${faults.length} of ${writes.length} writes`, async () => {
      for (const write of faults) {
        restore();
        assert.equal((await runWithFault(repo, args, write, "signal=KILL")).signal, "SIGKILL", write.line);
        await settle(write);
      }
    });

    await t.step(`an I/O error at ${faults.length} of ${writes.length} writes`, async () => {
      for (const write of faults) {
        restore();
        const { code, stderr } = await runWithFault(repo, args, write, "error=EIO");
        const isOld = await settle(write);
        const outcome = isOld ? "nothing was changed" : "the next command will finish";
        if (code === 0) assert.ok(!isOld, write.line);
        else assert.match(stderr, RegExp(`cannot be written \\(input/output error\\), so ${outcome}`), write.line);
      }
    });

    await t.step("a kill, and then an edit by hand or `git restore` before the next command", async () => {
      const meddlers = {
        "git restore": () => void repo.git("restore", "."),
        ...Object.fromEntries(["kiln", "shelf"].map((file) => [`an edit to ${file}`, () => {
          repo.edit(`.shadow/${file}.mjs.md`, "## Cross-References", `${HAND}\n## Cross-References`);
          return ["Written by hand."];
        }])),
      };
      const cases = landings.flatMap((write) => Object.keys(meddlers).map((meddler) => [write, meddler]));
      for (const [write, meddler] of await some(cases, 1)) {
        restore();
        await runWithFault(repo, args, write, "signal=KILL");
        const added = meddlers[meddler]() ?? [];
        await repo.json(...args);
        assert.deepEqual(claims(repo), [...all, ...added].sort(), `${meddler} after ${write.line}`);
      }
    });
  });
}
