import assert from "node:assert/strict";
import { study } from "../../bench/needles/study.ts";
import { KILN } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

const NEEDLES = [
  { anchor: "oven/kiln.py::Kiln.fire", text: "It raises above the limit.", query: "throws past the maximum" },
  { anchor: "oven/ramp.py::plan", text: "It reorders the steps.", query: "zebra" },
];

Deno.test("the needles study counts what comes back, for the commands and for an agent", async () => {
  using repo = Repo.create(KILN);
  const agent = `task=$(tail -n 1); case $task in *::*) verb=show ;; *) verb=search ;; esac
    shadow-ls $verb "$task" --json | grep -o '"id": *"[0-9a-z]*"' | cut -d '"' -f 4`;
  assert.deepEqual(await study(repo.root, NEEDLES, 20, agent), {
    bySymbol: 20,
    search: 1,
    brief: 1,
    agent: { bySymbol: 2, byWords: 1 },
  });
});
