import assert from "node:assert/strict";
import { permitFor } from "../../../src/dream/agents/permissions.ts";
import { Repo } from "../../support/repo.ts";

Deno.test("with no sandbox, only requests that stay in the worktree are allowed", () => {
  using repo = Repo.create({ "src/a.py": "" }, { git: false });
  Deno.symlinkSync(repo.base, repo.path("link"));
  const permit = permitFor([repo.root], false, () => {});
  const runs = (command) => permit({ command, paths: [], writes: false }) === null;
  const writes = (path) => permit({ paths: [path], writes: true }) === null;
  for (
    const command of [
      "python3 -m pytest 2>/dev/null",
      `cd ${repo.root} && /usr/bin/env node src/../p.js`,
      "sed -n '/^def/p' src/a.py; git diff HEAD~1..HEAD; go test ./...",
    ]
  ) assert(runs(command), command);
  for (const command of ["touch ../x", `ls "${repo.base}"`, "ls ~/notes", "echo >$HOME/x", "git -C . push origin"]) {
    assert(!runs(command), command);
  }
  assert(writes("new/folder/file.py") && writes(repo.path("src/a.py")));
  assert(!writes("../x") && !writes("/usr/x") && !writes("link/x") && !writes(`${repo.root}-other/x`));
});

Deno.test("in a sandbox, only a push is refused", () => {
  const permit = permitFor(["/worktree"], true, () => {});
  assert.equal(permit({ command: "touch /tmp/x", paths: [], writes: false }), null);
  assert.match(permit({ command: "git push", paths: [], writes: false }), /never pushes/);
});
