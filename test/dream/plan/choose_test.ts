import assert from "node:assert/strict";
import * as fc from "fast-check";
import { chooseFiles, chooseTasks } from "../../../src/dream/plan/choose.ts";
import { DREAM_CATEGORIES } from "../../../src/format/vocabulary.ts";

const file = (name, more = {}) => ({ file: name, bytes: 2000, fanIn: 0, churn: 0, fixes: [], notes: [], ...more });
const notes = (count, doubt = null, symbol = "long") => Array.from({ length: count }, () => ({ symbol, doubt }));
const attempt = (name, more = {}) => ({
  id: `dream-${name}`,
  target: { file: name, symbol: "long" },
  category: "refactoring",
  verdict: "useful",
  fertile: false,
  depth: 0,
  ...more,
});
const grounds = (files, more = {}) => ({
  files,
  attempts: [],
  aim: null,
  functionsOf: () =>
    Promise.resolve([{ name: "short", lines: 3, branches: 0 }, { name: "long", lines: 30, branches: 2 }]),
  ...more,
});
const many = (count) => Array.from({ length: count }, (_, index) => file(`f${index}.py`));
const first = async (...files) => (await chooseTasks(grounds(files), 1)).choices[0];

Deno.test("chooseTasks favours no notes, fan-in, churn and doubt, and says so", async () => {
  const noted = file("a.py", { notes: notes(2) });
  const cases = [
    [noted, file("z.py"), /no notes/],
    [file("a.py"), file("z.py", { fanIn: 5 }), /5 files import/],
    [file("a.py"), file("z.py", { churn: 1 }), /1 recent commit changed/],
    [noted, file("z.py", { notes: notes(2, "uncertain", "short") }), /2 uncertain notes/],
    [noted, file("z.py", { notes: notes(2, "changed", "short") }), /changed under 2 notes/],
    [file("examples/a.py", { churn: 3 }), file("z.py"), /no notes/],
  ];
  for (const [worse, better, why] of cases) {
    const { target, reason } = await first(worse, better);
    assert.deepEqual(target, { file: "z.py", symbol: better.notes.length > 0 ? "short" : "long" });
    assert.match(reason, why);
  }
});

Deno.test("a saturated file is skipped, unless a note is in doubt or the user names it", async () => {
  const full = file("a.py", { notes: notes(8) });
  const { choices, skipped } = await chooseTasks(grounds([full]), 2);
  assert.deepEqual([choices, skipped.map(({ target }) => target)], [[], ["a.py"]]);
  assert.ok(await first(file("a.py", { notes: [...notes(8), ...notes(1, "changed")] })));
  assert.equal((await chooseTasks(grounds([full], { aim: { file: "a.py", symbol: null } }), 1)).choices.length, 1);
});

Deno.test("a quarter of the tasks build on useful dreams, and in a large campaign on its own", async () => {
  const attempts = many(6).map(({ file }, index) => attempt(file, { fertile: true, depth: index === 0 ? 3 : 0 }));
  const { choices } = await chooseTasks(grounds(many(30), { attempts }), 12);
  assert.deepEqual(choices.flatMap(({ parent }) => parent ?? []), ["dream-f1.py", "dream-f2.py", "dream-f3.py"]);
  const large = (await chooseTasks(grounds(many(30)), 20)).choices;
  const children = large.filter(({ parent }) => parent);
  assert.equal(children.length, 5);
  for (const child of children) assert.ok(large.slice(0, large.indexOf(child)).includes(child.parent));
});

Deno.test("chooseFiles puts the files that were tried last", async () => {
  const { choices } = await chooseFiles(
    grounds([file("a.py", { fanIn: 900 }), file("b.py")], { attempts: [attempt("a.py")] }),
  );
  assert.deepEqual(choices.map(({ target }) => target), [{ file: "b.py", symbol: null }, {
    file: "a.py",
    symbol: null,
  }]);
});

Deno.test("any plan is as full as two tasks a file allow, spreads its categories, and repeats no dead end", () => {
  const deadEnd = fc.record({ index: fc.nat(14), category: fc.constantFrom(...DREAM_CATEGORIES) });
  return fc.assert(
    fc.asyncProperty(
      fc.nat(15),
      fc.integer({ min: 1, max: 30 }),
      fc.array(deadEnd, { maxLength: 4 }),
      async (files, count, dead) => {
        const attempts = dead.map(({ index, category }) => attempt(`f${index}.py`, { category, verdict: "dead_end" }));
        const { choices } = await chooseTasks(grounds(many(files), { attempts }), count);
        const key = ({ target, category }) => JSON.stringify([target, category]);
        assert.equal(choices.length, Math.min(count, 2 * files));
        assert.equal(
          new Set([...choices, ...attempts].map(key)).size,
          choices.length + new Set(attempts.map(key)).size,
        );
        for (const same of Map.groupBy(choices, ({ target }) => target.file).values()) assert.ok(same.length <= 2);
        const uses = DREAM_CATEGORIES.map((each) => choices.filter(({ category }) => category === each).length);
        assert.ok(Math.max(...uses) - Math.min(...uses) <= 2);
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});

Deno.test("past fixes draw a bug hunt, but no file gets a second visit while another has had none", async () => {
  const hot = file("z.py", { fixes: Array(30).fill({ symbols: ["short"] }) });
  const { target, category, reason, sweep } = await first(file("a.py"), hot);
  assert.deepEqual([target.symbol, category], ["short", "bug hunting"]);
  assert.deepEqual(sweep, ["z.py::short", "z.py::long", "a.py::long", "a.py::short"]);
  assert.match(reason, /fixed 30 times/);
  const after = async (...attempts) => (await chooseTasks(grounds([file("a.py"), hot], { attempts }), 1)).choices[0];
  const deadEnd = attempt("z.py", { verdict: "dead_end" });
  assert.equal((await after(deadEnd)).target.file, "a.py");
  assert.equal((await after(deadEnd, attempt("a.py", { swept: true }))).target.file, "a.py");
});
