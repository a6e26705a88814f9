import assert from "node:assert/strict";
import { findSuite } from "../../../src/dream/mutate/suite.ts";

/** By command: what it prints, what that sets aside, and the command without those. */
const RUNS = {
  "jest": [
    `FAIL t/a.test.js
  ● kiln › costs $5

    > 3 | it("weather", () => fail("ENOTFOUND"));
  ● weather

    getaddrinfo ENOTFOUND
FAIL t/b.test.js
  ● Test suite failed to run`,
    "red kiln › costs $5, network weather, uncollectable t/b.test.js",
    String.raw`jest '^(?!(?:.*/)?(?:t/b\.test\.js)$)' -t '^(?! ?(?:kiln(?: > | )costs \$5|weather)$)'`,
  ],
  "vitest run": [
    " FAIL  t/b.test.js [ t/b.test.js ]\n FAIL  t/a.test.js > kiln > it's hot\nError: no",
    "red kiln > it's hot, uncollectable t/b.test.js",
    String.raw`vitest run -t '^(?! ?(?:kiln(?: > | )it'\''s hot)$)' --exclude t/b.test.js`,
  ],
  "mocha": [
    `  1) hot\n\n  2 passing\n  2 failing\n\n  1) hot:\n     Error: no\n\n  2) db\n       "before all" hook for "q":\n     Error: no`,
    `red hot, red db > "before all" hook for "q"`,
    "mocha --invert --grep '^(?:hot|db(?: > | ).*)$'",
  ],
  "bun test": [
    "error: no\n(fail) hot [0.1ms]\nerror: getaddrinfo ENOTFOUND\n(fail) weather",
    "red hot, network weather",
    "bun test -t '^(?! ?(?:hot|weather)$)'",
  ],
  "ava": ["  ✘ [fail]: a › hot Error thrown in test", "red hot", "ava '--match=!hot'"],
  "tap": [
    "        not ok 1 - too cold\n    not ok 2 - hot # time=3ms\nnot ok 1 - t/a.js # time=9ms",
    "red hot",
    "tap '--grep=/^(?!(?:hot)$)/'",
  ],
  "deno test -A": ["hot => ./t/a_test.ts:1:6", "red t/a_test.ts", "deno test --ignore=t/a_test.ts -A"],
};

Deno.test("each JavaScript runner's failures are read, and left out of its command", () => {
  for (const [command, [output, names, without]] of Object.entries(RUNS)) {
    const suite = findSuite("/no/such/folder", [], "a.js", command);
    const setAside = suite.failuresIn(output);
    assert.equal(setAside.map(({ why, name }) => `${why} ${name}`).join(", "), names);
    assert.equal(suite.adjusted({ setAside }).command, without);
  }
});
