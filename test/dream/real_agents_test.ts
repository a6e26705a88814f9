/** The real agent programs each carry out a dream, against a scripted model. */
import assert from "node:assert/strict";
import { runIsolated, testWithAgent } from "../support/agents/harness.ts";
import { USAGE } from "../support/agents/model.ts";
import { assertNothingLeft, CLAIM, manifestOf, PROBE, project, quoted, resultOf } from "./campaign/support.ts";

const shell = (command) => ({ tool: "^[Bb]ash$", input: { command, description: "A step" } });
const ours = (name, input) => ({ tool: `${name}$`, input });

async function dream(repo, agent, flags, options) {
  const command = ["shadow-ls", "dream", "--agent", agent, "--json", ...flags];
  const { code, stdout, stderr, requests } = await runIsolated(repo, command, options);
  assert.ok(stdout, stderr);
  return { ...JSON.parse(stdout), code, stderr, heard: requests.map(({ body }) => body) };
}

for (const agent of ["claude", "copilot"]) {
  testWithAgent(agent, `${agent} tries a probe, corrects its result, and its note lands as verified`, async () => {
    using repo = project({ ".shadow/_prefs.md": "# Preferences\n\n- Heat is in tenths.\n  _(source: user)_\n" });
    const script = [
      shell(`printf %s ${quoted(PROBE)} > probe.js`),
      ours("try_probe", { anchor: CLAIM.anchor, probe: CLAIM.probe }),
      ours("finish_dream", resultOf([{ ...CLAIM, anchor: "oven/kiln.js::glaze" }])),
      ours("finish_dream", resultOf([CLAIM])),
    ];
    const { code, stderr, dreams, spend, heard } = await dream(repo, agent, ["--scope", CLAIM.anchor], { script });

    assert.equal(code, 0, stderr);
    const firstHeard = (pattern) => heard.findIndex((body) => pattern.test(body));
    assert.deepEqual(
      [/Heat is in tenths/, /holds\W+true.*tripwire\W+reached/, /only the experiment has/, /Accepted\. End/]
        .map(firstHeard),
      [0, 2, 3, 4],
    );
    const [{ id, branch }] = dreams;
    const [{ receipt }] = manifestOf(repo, id).discoveries;
    assert.deepEqual([receipt.agent, receipt.tripwire, receipt.sandbox], [agent, "reached", "bubblewrap"]);
    assert.match(repo.read(".shadow/oven/kiln.js.md"), /counts as cold\.\n {2}_\(verified, source: exploration/);
    assert.equal(repo.git("show", `${branch}:probe.js`), PROBE.trimEnd());
    assert.equal(spend.tokens, heard.length * (USAGE.input + USAGE.output));
    assert.equal(spend.costUsd !== null, agent === "claude");
    assert.equal(repo.git("status", "--porcelain", "--", ".", ":!.shadow"), "");
    assertNothingLeft(repo);
  });

  testWithAgent(agent, `${agent} with no login fails one dream, with the cure, and the campaign stops`, async () => {
    using repo = project();
    const { code, status, reason, dreams, skipped } = await dream(repo, agent, ["--count", "3", "--parallel", "1"], {
      login: false,
    });
    assert.deepEqual([code, status, dreams.length, skipped.length], [1, "failed", 1, 2], reason);
    assert.match(reason, /is not logged in .*; run "\w+ (?:auth )?login" first/);
    assertNothingLeft(repo);
  });
}

testWithAgent("claude", "claude is stopped in the middle of a turn at the token limit", async () => {
  using repo = project();
  const script = Array(100).fill(shell("sleep 0.2"));
  const { dreams, spend, heard } = await dream(repo, "claude", ["--count", "1", "--max-tokens", "2500"], { script });
  assert.deepEqual([dreams[0].outcome, dreams[0].problem], ["timeout", "The token limit was reached."]);
  assert.ok(spend.tokens >= 2500 && heard.length < script.length, `${spend.tokens} tokens in ${heard.length} calls`);
  assertNothingLeft(repo);
});
