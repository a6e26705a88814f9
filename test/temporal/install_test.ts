import assert from "node:assert/strict";
import { join } from "node:path";
import { packInto, succeed } from "../support/package.ts";
import { testWith } from "../support/programs.ts";
import { Cluster, Server } from "./support.ts";

testWith(["temporal", "node", "npm"], "installed from a tarball", async (t) => {
  await using server = await new Server().start();
  const prefix = join(server.folder, "global");
  const launcher = join(prefix, "bin/shadow-ls");
  await succeed("npm", [
    "install",
    "--no-audit",
    "--no-fund",
    "--prefer-offline",
    "--global",
    "--prefix",
    prefix,
    await packInto(server.folder),
  ]);
  const files = {
    "spender.js": Deno.readTextFileSync(new URL("../dream/campaign/spender.js", import.meta.url)),
    "all.test.js":
      `import { fire } from "./oven/kiln.js";\nimport { set } from "./ui/dial.js";\nfire(20);\nif (!set(1)) throw 1;\n`,
  };
  await using cluster = new Cluster(server, { launcher, files });
  const env = { XDG_DATA_HOME: join(server.folder, "data"), npm_config_prefer_offline: "true" };
  assert.match(await succeed(launcher, ["setup", "temporal"], { cwd: server.folder, env }), /^Created /);
  cluster.home.env.XDG_DATA_HOME = env.XDG_DATA_HOME;

  await t.step("a campaign with no worker says so, and ends at its time", async () => {
    const { code, status, dreams, stderr } = await cluster.dream(["--time", "2s"]).result();
    assert.deepEqual([code, status, dreams], [1, "stopped", []]);
    assert.match(stderr, /No worker was on task queue shadow-ls-/);
  });

  const other = { TEMPORAL_NAMESPACE: "other" };
  const [mutator] = await Promise.all([
    cluster.worker(null, { flags: ["--test-command", "node --test"] }),
    cluster.worker(null, {
      env: other,
      flags: ["--agent", "claude", "--agent-command", "node spender.js --", "--parallel", "2"],
    }),
  ]);

  await t.step("mutate takes several files into a dream, and its notes land", async () => {
    const { code, dreams, taken } = await cluster.dream().result();
    assert.equal(code, 0, mutator.stderr);
    assert(dreams.length < taken.length);
    assert.match(cluster.home.read(".shadow/oven/kiln.js.md"), /verified/);
  });

  await t.step(
    "the token limit holds for all dreams together, in the namespace that the environment names",
    async () => {
      const { status, reason, spend, dreams } = await cluster.dream(["--count", "4", "--max-tokens", "30000"], other)
        .result();
      assert.deepEqual([status, reason], ["stopped", "The limit of 30000 tokens was reached."]);
      assert.deepEqual(new Set(dreams.map(({ problem }) => problem)), new Set(["The token limit was reached."]));
      assert(dreams.length <= 2 && spend.tokens >= 30_000);
      assert.equal(spend.tokens, dreams.reduce((sum, dream) => sum + dream.spend.tokens, 0));
    },
  );
  cluster.assertClean();
});
