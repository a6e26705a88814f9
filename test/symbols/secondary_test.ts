import assert from "node:assert/strict";
import { fingerprintIn } from "../../src/code/fingerprints.ts";
import { parseAnchor, resolveSymbol } from "../../src/format/anchor.ts";
import { LiveOutline, outline, tokensOf, withTree } from "../../src/symbols/mod.ts";
import { HELD } from "./secondary_samples.ts";

const namesOf = (symbols) => symbols.map(({ name }) => name);
const meant = ({ symbols }, spelling) => resolveSymbol(symbols, parseAnchor(`a::${spelling}`).symbol)[0]?.name;

/** What release 0.1.0 gives for each sample: the file's fingerprint, and that of each name, short ones too. */
const RELEASED = {
  "object.ts": ["1j9kyv60043m5l", { Pen: "1bu76ps1k59rob", cool: "1fakao60jeajlh", api: "084lcbg1h8t7yv" }],
  "wrapped.jsx": ["0ulkbi70q5cztu", { Knob: "0o3diqp1l1jc2p", top: "0wm7h3q05f6ydk" }],
  "umd.js": ["004szir0pjo3kq", { cool: "0wm7h3q05f6ydk", oven: "0aevcej1lll12s" }],
  "Pen.vue": ["17vzqg619us59q", {}],
  "Pen.svelte": ["0242u33096dcgx", {}],
  "macros.rs": ["1u18u2y16u86ar", { page: "17f3vip0u2hqeb", getter: "0rppuiq01qc5f2" }],
  "macros.c": ["17qp7qm0amxyoo", { GETTER: "059f8pc17yrjog", cool: "1okstoa0e06qqp" }],
  "macros.cpp": ["15ltspp0mqwtqe", { Kiln: "1eoutcg1jbvpl4", cool: "0rs7hjo0brkive", WRAP: "16y12c80fp4kue" }],
  "Tools.cs": ["1oh18h91h4gtv0", { Tools: "0qq0mr61yz7yv2", extension: "0fb6pym162nfhn", First: "0zv18b11j8uip5" }],
  "log.sh": ["0n6fbxa0iiuozz", {}],
};

for (const { path, names, text } of HELD) {
  Deno.test(`${path} has the definitions that it holds, also with a BOM and CRLF`, async () => {
    const { symbols } = await outline(path, text);
    assert.deepEqual(namesOf(symbols), names);
    const { start, end } = resolveSymbol(symbols, "fire")[0].nameRange;
    assert.match(text.split("\n")[start.line].slice(start.character, end.character), /^(?:kiln::)?fire$/);
    const prints = (symbols) => symbols.map(({ name, fingerprint }) => [name, fingerprint]);
    assert.deepEqual(prints((await outline(path, `\uFEFF${text.replaceAll("\n", "\r\n")}`)).symbols), prints(symbols));
    const tokens = await tokensOf(path, text);
    assert.deepEqual([...tokens.keys()], names);
    assert(tokens.get(meant({ symbols }, "fire")).includes("+"));
    assert(await withTree(path, text, (_root, found) => resolveSymbol(found.map(({ symbol }) => symbol), "fire")[0]));
  });

  Deno.test(`in ${path}, a function's fingerprint sees its own code alone, and no layout`, async () => {
    const before = await outline(path, text);
    const changed = async (to) => {
      const after = await outline(path, text.replace("t + 1", to));
      const held = before.symbols.filter(({ kind, name }) => kind !== "constant" && !/WRAP|extension/.test(name));
      return namesOf(held).filter((name) => fingerprintIn(before, name) !== fingerprintIn(after, name));
    };
    assert.deepEqual(await changed("t + 2"), [meant(before, "fire")]);
    assert.deepEqual(await changed("t  +  1"), []);
  });

  Deno.test(`in ${path}, the names that the release knew mean the same code, with the same fingerprints`, async () => {
    const found = await outline(path, text);
    const [file, symbols] = RELEASED[path];
    assert.equal(found.fingerprint, file);
    for (const [name, fingerprint] of Object.entries(symbols)) {
      assert.equal(fingerprintIn(found, name), fingerprint, name);
    }
  });
}

Deno.test("an extension block need not begin a line", async () => {
  const text =
    "static class E { extension(Pen p) { public int Heat => 1; } extension(Ink i) { public void Dry() {} } }";
  const found = await outline("E.cs", text);
  assert.deepEqual([meant(found, "Heat"), meant(found, "Dry")], ["E.Heat", "E.Dry"]);
});

Deno.test("a half-typed line costs an object or a wrapped module none of its other functions", async () => {
  for (const [index, name] of [[0, "api.cool"], [2, "Kiln.warm"], [3, "methods.load"]]) {
    const { path, text } = HELD[index];
    const found = await outline(path, text.replace("t + 1", "t + +"));
    assert.deepEqual([found.broken, meant(found, name)], [true, name]);
  }
});

Deno.test("an edit to a component's markup changes the file, and none of its symbols", async () => {
  const { path, text } = HELD[3];
  const [before, after] = await Promise.all([text, text.replace("red", "tan")].map((each) => outline(path, each)));
  assert.notEqual(before.fingerprint, after.fingerprint);
  assert.deepEqual(before.symbols, after.symbols);
});

Deno.test("a name may be spelled as its language spells it, and only a real namespace is passed over", async () => {
  const cases = {
    "a.hpp": [
      "namespace oven::hot {\nclass Kiln {\n  Kiln();\n  class Door { Door(); };\n  void fire();\n};\nint cool();\n}\n",
      {
        "oven::hot::Kiln": "Kiln",
        "class oven::Kiln": "Kiln",
        "::oven::hot::Kiln::fire()": "Kiln.fire",
        "Door": "Kiln.Door",
        "hot::Kiln::Door": "Kiln.Door",
        "Door::Door": "Kiln.Door.Door",
        "Gone::cool": undefined,
      },
    ],
    "a.cs": ["namespace A.B;\nclass Kiln { class Door { Door() {} } }\n", { "A.B.Kiln": "Kiln", "Door": "Kiln.Door" }],
    "a.rb": ["module A\n  class B\n    def c; end\n  end\nend\n", { "::A::B": "A.B", "A::B#c": "A.B.c" }],
    "a.rs": ["mod a { impl B { fn c() {} } }\n", { "a::B::c": "a.B.c", "crate::a::B::c": "a.B.c" }],
    "a.php": ["<?php\nnamespace A;\nclass B { function c() {} }\n", { "B::c": "B.c", "\\A\\B::c()": "B.c" }],
    "a.sh": ["a::b::c() { :; }\nd.c() { :; }\n", { "a::b::c": "a.b.c", "c": "d.c" }],
  };
  for (const [path, [text, spellings]] of Object.entries(cases)) {
    const found = await outline(path, text);
    for (const [spelling, name] of Object.entries(spellings)) assert.equal(meant(found, spelling), name, spelling);
  }
});

Deno.test("XML and video named .ts are not parsed, but code with a NUL in a string is", async () => {
  for (
    const text of ['\uFEFF<?xml version="1.0"?>\n<TS>function f() {}</TS>', "G@\0\x10\0\0\uFFFD\r\0\nlet f = () => 1"]
  ) {
    const live = await LiveOutline.open("a.ts", text);
    for (const { symbols, plain } of [await outline("a.ts", text), live.outline]) {
      assert.deepEqual([symbols, plain], [[], true]);
    }
    assert.deepEqual(namesOf(live.update('const f = () => "\0";').symbols), ["f"]);
    live.close();
  }
});
