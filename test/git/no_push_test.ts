import assert from "node:assert/strict";
import { join } from "node:path";
import { openSandbox } from "../../src/dream/machine/sandbox.ts";
import { openWorktree } from "../../src/dream/machine/worktree.ts";
import { Repo } from "../support/repo.ts";

Deno.test("git refuses a push from a dream's worktree, and from nowhere else", async () => {
  using repo = Repo.create({ "a.py": "" });
  const remote = join(repo.base, "remote.git");
  const root = join(repo.base, "it's a=[clone] é");
  repo.git("clone", "-q", "--bare", ".", remote);
  repo.git("clone", "-q", remote, root);
  repo.git("-C", root, "remote", "add", "fork", remote);
  repo.git("-C", root, "remote", "set-url", "--push", "fork", remote);
  const sandbox = await openSandbox("off", assert.fail);
  const worktree = await openWorktree({ root, commit: "HEAD", name: "n", sandbox, base: join(repo.base, "trees") });
  const run = (command) => sandbox.run(command, { role: "agent", cwd: worktree.path, env: worktree.env, writable: [] });
  try {
    for (const where of ["origin", "--no-verify origin", "fork", remote, `file://${remote}`]) {
      const { exitCode, output } = await run(`git push ${where} HEAD:refs/heads/slip`);
      assert.notEqual(exitCode, 0, where);
      assert.match(output, /dream.never.pushes/);
    }
    assert.equal(repo.git("-C", remote, "branch", "--list", "slip"), "");
    const others =
      `git ls-remote origin && git clone -q ${remote} own && git -C own push origin HEAD:refs/heads/tested`;
    assert.equal((await run(others)).exitCode, 0);
  } finally {
    await worktree.remove();
  }
});
