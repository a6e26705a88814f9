import assert from "node:assert/strict";
import { Parser, Tree } from "web-tree-sitter";
import { LiveOutline, outline, tokensOf, withTree } from "../../src/symbols/mod.ts";
import { PassCache } from "../../src/symbols/pass_cache.ts";

/** Trees live in WebAssembly memory, until they are deleted. This follows each one from its making to that. */
function watchTrees() {
  const { parse } = Parser.prototype;
  const { copy, delete: remove } = Tree.prototype;
  const alive = new Set();
  const watched = (make) =>
    function (...args) {
      const tree = make.apply(this, args);
      if (tree) alive.add(tree);
      return tree;
    };
  Parser.prototype.parse = watched(parse);
  Tree.prototype.copy = watched(copy);
  Tree.prototype.delete = function () {
    alive.delete(this);
    remove.call(this);
  };
  return {
    alive,
    [Symbol.dispose]() {
      Parser.prototype.parse = parse;
      Object.assign(Tree.prototype, { copy, delete: remove });
    },
  };
}

const version = (i) => `class K:\n    def f(self):\n        return ${i}${i % 3 === 2 ? " + (" : ""}\n`;

Deno.test("a live outline holds at most two trees through sound and broken edits, and none once closed", async () => {
  using trees = watchTrees();
  const live = await LiveOutline.open("a.py", version(0));
  for (let i = 1; i < 200; i++) {
    live.update(version(i));
    if (i % 2) live.referenceAt({ line: 1, character: 8 });
    assert.ok(trees.alive.size === 1 || trees.alive.size === 2, `${trees.alive.size} trees after edit ${i}`);
  }
  live.close();
  assert.equal(trees.alive.size, 0);
});

Deno.test("outline, tokensOf and withTree leave no tree behind, even when the caller throws", async () => {
  using trees = watchTrees();
  for (const text of [version(1), version(2)]) {
    await outline("a.py", text);
    await tokensOf("a.py", text);
    await assert.rejects(withTree("a.py", text, () => assert.fail(`${trees.alive.size} tree`)), /1 tree/);
  }
  assert.equal(trees.alive.size, 0);
});

Deno.test("PassCache forgets old versions of a statement, and keeps the statements that every pass asks for", () => {
  const cache = new PassCache();
  const edited = (i) => `${i}`.padEnd(10_000);
  for (let i = 0; i < 500; i++) {
    assert.equal(cache.get("", "untouched", () => i), 0);
    cache.get("", edited(i), () => "remembered");
    cache.endPass();
  }
  assert.equal(cache.get("", edited(0), () => "forgotten"), "forgotten");
});
