import assert from "node:assert/strict";
import { changedLines } from "../../../src/git/changed_lines.ts";
import { addOrigin, scripted } from "../../support/dreams.ts";
import { Repo } from "../../support/repo.ts";
import { JAVASCRIPT } from "../mutate/projects.ts";

const KILN = "src/kiln.js";

Deno.test("changed lines are found under any name, and a move or a new line end changes none", async () => {
  const text = (word) => Array.from({ length: 9 }, (_, at) => `${word} ${at}\n`).join("");
  using repo = Repo.create({ 'é "a".js': text("a"), "b.js": text("b"), "c.js": text("c"), "gone.js": text("d") });
  repo.write({ 'é "a".js': text("a").replace("a 1\n", "x\ny\n").replace("a 5\n", ""), "new.js": "diff --git a b\n" });
  repo.write({ "c.js": text("c").replaceAll("\n", "\r\n") });
  repo.git("mv", "b.js", "moved.js");
  repo.git("rm", "gone.js");
  repo.commit();
  assert.deepEqual(Object.fromEntries(await changedLines(repo.root, "HEAD^", "HEAD")), {
    "new.js": [[1, 1]],
    'é "a".js': [[2, 3], [7, 6]],
  });
});

Deno.test("an agent is sent to the changed functions alone, and its note on uncommitted code is fresh", async () => {
  using repo = Repo.create({ ...JAVASCRIPT, "src/other.js": JAVASCRIPT[KILN] });
  repo.git("switch", "-qc", "work");
  repo.edit(KILN, "heat / 2", "heat / 3");
  repo.commit();
  repo.write({ "src/glaze.js": "export function mix(a) {\n  return a + 1;\n}\n" });
  const { tasks } = await repo.json("dream", "plan", "--since", "main", "--agent", "claude");
  assert.deepEqual(tasks.map(({ sweep, change }) => [sweep, change.lines]).sort(), [
    [["src/glaze.js::mix"], [[1, 3]]],
    [[`${KILN}::cool`], [[12, 12]]],
  ]);

  const probe = {
    command: `node -e 'import("./src/glaze.js").then(({ mix }) => process.exit(mix("1") === "11" ? 0 : 1))'`,
  };
  const discoveries = [{ anchor: "src/glaze.js::mix", text: "It joins a string.", labels: ["bug"], probe }];
  const answer = { title: "Strings", verdict: "useful", report: "Ran it.", discoveries };
  const command = scripted({ script: "grep -q 'Changed lines, since commit'", answer });
  const flags = ["--since", "HEAD", "--agent", "command", "--agent-command", command];
  const { stdout, stderr } = await repo.spawn(["dream", ...flags, "--format", "github"]);
  assert.match(stdout, /^::warning file=src\/glaze.js,line=1,.*::It joins a string. \(verified[^\n]*\n$/, stderr);
  assert.equal((await repo.json("list")).discoveries[0].freshness, "fresh");
  assert.deepEqual(repo.git("status", "--short").split("\n"), ["?? .shadow/", "?? src/glaze.js"]);

  addOrigin(repo);
  assert.match((await repo.run(["dream", ...flags, "--push"])).stderr, /would publish your uncommitted changes/);
});

Deno.test("a change with no code to try is no failure, and a wrong revision is refused", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const none = await repo.run(["dream", "--since", "HEAD"]);
  assert.deepEqual([none.code, /The changes since HEAD: There are none/.test(none.stdout)], [0, true]);
  repo.write({ "README.md": "A kiln.\n" });
  const prose = await repo.run(["dream", "--since", "HEAD"]);
  assert.deepEqual([prose.code, /They are in no code/.test(prose.stdout)], [0, true]);
  const wrong = await repo.run(["dream", "--since", "mian"]);
  assert.deepEqual([wrong.code, /"mian" is no commit/.test(wrong.stderr)], [2, true]);
});
