import assert from "node:assert/strict";
import { join } from "node:path";
import { z } from "zod";
import { askAgent } from "../../../src/dream/agents/mod.ts";
import { DreamerUnavailable } from "../../../src/dream/errors.ts";
import { until } from "../../support/programs.ts";
import { CHECKOUT, Repo } from "../../support/repo.ts";

const schema = z.object({ colour: z.enum(["red", "green"]) });
const ANSWER = { call: ["submit_answer", { colour: "red" }] };

function scripted(script) {
  const agent = join(CHECKOUT, "test/support/agents/acp_agent.ts");
  return `'${Deno.execPath()}' run -A --no-config '${agent}' '${JSON.stringify(script).replaceAll("'", "'\\''")}'`;
}

/** Asks in a throwaway folder, and gives all that came of it. */
async function ask(name, agentCommand, more = () => ({})) {
  using repo = Repo.create({}, { git: false });
  const log = [];
  const spends = [];
  const outcome = await askAgent(name, { agentCommand, sandbox: "off", warn: assert.fail }, {
    prompt: "Which colour?",
    schema,
    worktree: repo.root,
    signal: new AbortController().signal,
    log: (line) => log.push(line),
    spend: (spend) => spends.push(spend),
    ...more(repo),
  }).then((answer) => ({ answer }), (error) => ({ error }));
  return { ...outcome, log, spends };
}

Deno.test("an ACP agent tries a probe, hears what is wrong with its answer, and corrects it", async () => {
  const turn = [
    { call: ["submit_answer", { colour: "green" }, "Bearer guess"] },
    { call: ["try_probe", { anchor: "a.py::f", probe: { command: "true", files: "p.py" } }] },
    { call: ["submit_answer", { colour: "blue" }] },
    ANSWER,
  ];
  const tried = [];
  const { answer, log } = await ask("acp", scripted({ turns: [turn], modes: ["auto", "default"] }), () => ({
    tryProbe(anchor, probe) {
      tried.push([anchor, probe]);
      return Promise.resolve({ holds: false, receipt: { exitCode: 0, tripwire: "not-reached", output: "" } });
    },
  }));
  assert.deepEqual(answer, { colour: "red" });
  assert.deepEqual(tried, [["a.py::f", { command: "true", files: ["p.py"], on: "base" }]]);
  assert.deepEqual(log.slice(0, 2), ["mode: default", "submit_answer: 401"]);
  assert.match(log[2], /"holds":false.*not-reached/);
  assert.match(log[3], /Not accepted.*colour: .*"red"/);
  assert.match(log[4], /Accepted/);
});

Deno.test("an agent that ends its turn with no answer gets one reminder", async () => {
  const reminded = await ask("acp", scripted({ turns: [[{ echo: 1 }], [{ echo: 1 }, ANSWER]] }));
  assert.deepEqual(reminded.answer, { colour: "red" });
  assert.match(reminded.log[0], /^asked: Which colour\? ## How to answer/);
  assert.match(reminded.log[1], /Call submit_answer now/);

  const wrong = { call: ["submit_answer", {}] };
  const chat = { say: "The limiter answers 429 Too Many Requests." };
  const { error } = await ask("acp", scripted({ turns: [[wrong, chat], [chat], [ANSWER]] }));
  assert.match(error.message, /ended without a result, though it was reminded.*colour/);
  assert(!(error instanceof DreamerUnavailable));
});

Deno.test("causes that would fail every dream are told apart, also behind end_turn", async () => {
  const work = { echo: 1 };
  const broken = { codex: { threadStatus: { type: "systemError" } } };
  const codexFails = { update: { sessionUpdate: "session_info_update", _meta: broken } };
  for (
    const [script, cause] of [
      [{ login: false }, /not logged in/],
      [{ http: false }, /cannot use MCP tools over HTTP/],
      [{ turns: [[work, { say: "Error: retried 5 times. Last error: 429 Rate limit exceeded" }]] }, /usage limit.*429/],
      [{ turns: [[work, codexFails, { say: "You've hit your usage limit." }]] }, /usage limit/],
      [{ turns: [[], [{ say: "Your quota is used up." }]] }, /usage limit/],
    ]
  ) {
    const { error } = await ask("acp", scripted(script));
    assert(error instanceof DreamerUnavailable, error.message);
    assert.match(error.message, cause);
  }
  const { error } = await ask("acp", scripted({ turns: [[{ say: "Error: 500 Internal Server Error" }], [ANSWER]] }));
  assert.match(error.message, /without a result: Error: 500/);
  assert(!(error instanceof DreamerUnavailable));
});

Deno.test("a missing program is named, with how to install it", async () => {
  for (const name of ["claude", "copilot", "codex", "gemini", "opencode"]) {
    const { error } = await ask(name, undefined, (repo) => ({ env: { PATH: repo.root } }));
    assert(error instanceof DreamerUnavailable, error.message);
    assert.match(error.message, new RegExp(`could not be started \\(.*${name}.*npm install -g`));
  }
  assert((await ask("command", "./no-such-agent")).error instanceof DreamerUnavailable);
  assert.match((await ask("acp", undefined)).error.message, /--agent-command/);
  assert.match((await ask("acp", "echo 'bad flag' >&2; exit 3")).error.message, /exited with code 3.*bad flag/);
});

Deno.test("spend is estimated as the agent goes, and corrected when a turn ends", async () => {
  const used = (used, cost) => ({ update: { sessionUpdate: "usage_update", used, size: 9000, cost } });
  const end = (totalTokens) => ({ end: { usage: { totalTokens } } });
  const turns = [
    [used(100), used(100), used(150), end(240)],
    [used(200, { amount: 0.5, currency: "USD" }), ANSWER, end(450)],
  ];
  const perTurn = await ask("acp", scripted({ turns }));
  assert.deepEqual(perTurn.spends.map(({ tokens }) => tokens), [100, 150, -10, 200, 250]);
  assert.deepEqual(perTurn.spends.map(({ costUsd }) => costUsd), [null, null, null, 0.5, null]);
  const cumulative = await ask("acp", scripted({ turns, name: "Copilot" }));
  assert.equal(cumulative.spends.reduce((sum, { tokens }) => sum + tokens, 0), 450);
});

Deno.test("with no sandbox, a request outside the worktree is refused, and the agent is told why", async () => {
  const run = (command) => ({ ask: { kind: "execute", rawInput: { command } } });
  const turns = [[run("ls"), run("touch ../x")], [{ echo: 1 }], [ANSWER]];
  const { answer, log } = await ask("acp", scripted({ turns }));
  assert.deepEqual(answer, { colour: "red" });
  assert.deepEqual(log.filter((line) => line.startsWith("permission")), [
    "permission: allow_once",
    "permission: reject_once",
  ]);
  assert(log.some((line) => /^asked: That request was refused.*outside/.test(line)));
});

Deno.test("an agent that loops and forks is stopped by the signal, and leaves no process", async () => {
  const loop = "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait";
  for (
    const [name, command] of [["acp", scripted({ turns: [[{ sh: loop }]] })], ["command", loop], [
      "claude",
      `${loop} #`,
    ]]
  ) {
    const stop = new AbortController();
    let pid;
    const { error } = await ask(name, command, (repo) => {
      until("the agent's child", () => repo.exists("pid")).then(() => {
        pid = repo.read("pid").trim();
        stop.abort(new Error("Out of time."));
      });
      return { signal: stop.signal };
    });
    assert.equal(error.message, "Out of time.");
    await until("the child to end", () => {
      try {
        return / Z /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
      } catch {
        return true;
      }
    });
  }
});

Deno.test("an answer that was accepted before the limit is kept", async () => {
  const stop = new AbortController();
  const { answer } = await ask("acp", scripted({ turns: [[ANSWER, { sh: "sleep 600" }]] }), () => ({
    signal: stop.signal,
    log: () => stop.abort(),
  }));
  assert.deepEqual(answer, { colour: "red" });
});

Deno.test("a command gets the prompt and the task, and one more run to correct its result", async () => {
  const command = `grep -q '"id": 7' "$SHADOW_DREAM_TASK" || exit 1
    if grep -q 'Not accepted'; then colour=green; else colour=blue; fi
    printf '\\357\\273\\277{"colour": "%s"}\\r\\n' $colour > "$SHADOW_DREAM_RESULT"`;
  assert.deepEqual((await ask("command", command, () => ({ task: { id: 7 } }))).answer, { colour: "green" });
});

Deno.test("a command with no usable result has failed", async () => {
  for (
    const [command, message] of [
      ["true", /ended without a result/],
      ["echo oops; exit 4", /exited with code 4 without a result: oops/],
      [`echo '{' > "$SHADOW_DREAM_RESULT"`, /not accepted.*not JSON/],
      [`echo '{"colour": "red"}' > real; ln -s "$PWD/real" "$SHADOW_DREAM_RESULT"`, /without a result/],
      ["echo 'Error: 429 Too Many Requests' >&2; exit 1", /rate or usage limit/],
    ]
  ) assert.match((await ask("command", command)).error.message, message);
});

Deno.test("a turn that is cancelled at a refusal goes on, and one that is cancelled for no reason fails", async () => {
  const request = (command) => ({ ask: { kind: "execute", rawInput: { command } } });
  const cancelled = { end: { stopReason: "cancelled" } };
  const turns = [[request("cat ../notes"), request("ls"), cancelled], [{ echo: 1 }, ANSWER]];
  const { answer, log } = await ask("acp", scripted({ turns }));
  assert.deepEqual(answer, { colour: "red" });
  assert.match(log.join("\n"), /asked: That request was refused/);
  const { error } = await ask("acp", scripted({ turns: [[request("ls"), cancelled], [ANSWER]] }));
  assert.match(error.message, /stopped with "cancelled"/);
});
