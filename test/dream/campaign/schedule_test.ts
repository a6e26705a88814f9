import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseDuration } from "../../../src/dream/campaign/request.ts";
import { closingEvents, nextStep, spareTask } from "../../../src/dream/campaign/schedule.ts";
import { applyEvent, emptyState, runningDream } from "../../../src/dream/campaign/state.ts";

const planOf = (parents) => ({
  namespace: "n",
  base: "b",
  tasks: parents.map((parent, index) => ({
    id: `t${index}`,
    category: "refactoring",
    target: { file: `f${index}.py`, symbol: null },
    parent: parent === null ? null : `t${parent}`,
  })),
});
const LIMITS = { count: null, parallel: 1, deadline: 1000, dreamMs: 400, maxTokens: null };
const ENDINGS = {
  useful: { dream: { outcome: "finished", verdict: "useful" } },
  deadEnd: { dream: { outcome: "finished", verdict: "dead_end" } },
  failed: { dream: { outcome: "failed", problem: "It broke." } },
  skipped: { dream: { outcome: "failed", problem: "Nothing to try." }, skipped: true },
  fatal: { dream: { outcome: "failed", problem: "No login." }, fatal: true },
};

Deno.test("any campaign ends, keeps to its limits, starts a child only after a useful parent, and accounts for each task", async () => {
  const parents = fc.array(fc.option(fc.nat(9), { freq: 2 }), { maxLength: 10 });
  const endings = fc.array(fc.constantFrom("useful", "useful", ...Object.keys(ENDINGS)), {
    minLength: 10,
    maxLength: 10,
  });
  const limits = fc.record({
    count: fc.integer({ min: 1, max: 12 }),
    parallel: fc.integer({ min: 1, max: 4 }),
    maxTokens: fc.option(fc.nat(900)),
  });
  await fc.assert(
    fc.property(parents, endings, limits, fc.nat(300), (parents, endings, given, stepMs) => {
      const plan = planOf(parents);
      const limits = { ...LIMITS, ...given };
      const state = emptyState("c", 0);
      const running = [];
      // A coordinator that retries may tell any of these twice.
      const tell = (event) => [1, 2].forEach(() => applyEvent(state, event, 0));
      let now = 0;
      let ended = 0;
      let step;
      while (!(step = nextStep(plan, limits, state, now)).stop) {
        if (step.start) {
          const { parent } = step.start;
          const elder = state.dreams.find(({ id }) => id === parent);
          if (parent && plan.tasks.some(({ id }) => id === parent)) assert.equal(elder.verdict, "useful");
          assert.ok(!state.fatal && state.spend.tokens < (limits.maxTokens ?? Infinity));
          assert.ok(step.deadline > now && step.deadline <= Math.min(limits.deadline, now + limits.dreamMs));
          running.push(runningDream(step.start, plan));
          tell({ type: "began", dream: running.at(-1) });
          assert.ok(running.length <= limits.parallel && state.dreams.length <= limits.count);
        } else {
          const dream = running.shift();
          const ending = ENDINGS[endings[ended++]];
          applyEvent(state, { type: "spent", dream: dream.id, spend: { tokens: 60, costUsd: null } }, 0);
          tell({
            type: "ended",
            ...ending,
            dream: { ...dream, ...ending.dream, spend: { tokens: 100, costUsd: null } },
          });
          now += stepMs;
        }
      }
      closingEvents(plan, limits, state, step.stop).forEach(tell);
      assert.deepEqual([running, state.spend.tokens], [[], 100 * ended]);
      assert.ok(state.dreams.length + state.skipped.length >= Math.min(limits.count, plan.tasks.length));
    }),
    { seed: 8, numRuns: 1000 },
  );
});

Deno.test("a dream takes further targets only where there is no count, and there is time", () => {
  const plan = planOf([null, null]);
  const state = emptyState("c", 0);
  applyEvent(state, { type: "began", dream: runningDream(plan.tasks[0], plan) }, 0);
  assert.equal(spareTask(plan, LIMITS, state, 0).id, "t1");
  assert.equal(spareTask(plan, LIMITS, state, 1000), null);
  assert.equal(spareTask(plan, { ...LIMITS, count: 2 }, state, 0), null);
});

Deno.test("parseDuration reads hours, minutes and seconds, and refuses the rest", () => {
  assert.deepEqual(["90s", "1h30m", "0.5m"].map((text) => parseDuration("--time", text)), [90_000, 5_400_000, 30_000]);
  for (const text of ["", "5", "0s", "5ms", "-1m", "9999h"]) {
    assert.throws(() => parseDuration("--time", text), /--time cannot be/);
  }
});
