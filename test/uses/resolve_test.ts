import assert from "node:assert/strict";
import { callsIn } from "../../src/code/uses/mod.ts";
import { printTarget } from "../../src/code/uses/types.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { Repo } from "../support/repo.ts";

/** A line that ends in `=> A B` has calls that lead to just those, in order. `=> none` has none that resolve. */
async function holds(files) {
  for (const save of [(text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    using repo = Repo.create(Object.fromEntries(Object.entries(files).map(([file, text]) => [file, save(text)])), {
      git: false,
    });
    const project = await openProject(Shadow.around(repo.root, repo.root));
    const actual = [];
    const expected = [];
    for (const [file, text] of Object.entries(files)) {
      for (const [line, code] of text.split("\n").entries()) {
        const [, targets] = /(?:#|\/\/) => (.*)/.exec(code) ?? [];
        if (!targets) continue;
        const uses = await callsIn(project, project.sources.get(file), [[line, line]]);
        actual.push(code.replace(targets, () => uses.map(({ target }) => printTarget(target)).join(" ") || "none"));
        expected.push(code);
      }
    }
    assert(expected.length > 0);
    assert.deepEqual(actual, expected);
    await project.close();
  }
}

const KILN_PY = `class Base:
    def cool(self): pass
    def vent(self): pass
class Left(Base): pass
class Right(Base):
    def vent(self): pass
class Kiln(Left, Right):
    def fire(self):
        self.cool() # => src/oven/kiln.py::Base.cool
        super().vent() # => src/oven/kiln.py::Right.vent
        fire() # => src/oven/kiln.py::fire
def fire(): pass
def make() -> "Kiln | None": pass
def _hidden(): pass
`;

Deno.test("Python's imports, re-exports, scopes and receivers resolve", () =>
  holds({
    "src/oven/__init__.py": "from .kiln import fire as light, Kiln\nfrom . import kiln\n",
    "src/oven/kiln.py": KILN_PY,
    "src/oven/json.py": "def loads(): pass\n",
    "src/oven/deep/__init__.py": "",
    "src/oven/deep/shelf.py": `import json
from ..kiln import *
from .. import kiln as k
fire() # => src/oven/kiln.py::fire
k.fire() # => src/oven/kiln.py::fire
_hidden() # => none
json.loads() # => pkg:json::loads
`,
    "redis/redis.conf": "",
    "tests/test_it.py": `import oven.kiln, redis, requests as web
from os.path import join
from typing import Optional, TypeVar
from oven import light, Kiln
from oven.kiln import make
try:
    from fast import glaze
except ImportError:
    from oven.kiln import fire as glaze
light() # => src/oven/kiln.py::fire
oven.kiln.fire() # => src/oven/kiln.py::fire
glaze() # => none
web.get(join()) # => pkg:requests::get pkg:os.path::join
web.Session().get() # => pkg:requests::Session pkg:requests::Session.get
web.get().json() # => pkg:requests::get
redis.from_url() # => pkg:redis::from_url
def shadows(light, other, given: Optional[Kiln], many: list[Kiln]):
    light() # => none
    other.fire() # => none
    many.fire() # => none
    given.fire() # => src/oven/kiln.py::Kiln.fire
    [make() for make in other] # => none
    make().vent() # => src/oven/kiln.py::make src/oven/kiln.py::Right.vent
    either = Kiln()
    either = other
    either.fire() # => none
    join() # => none
    for join in other: pass
T = TypeVar("T")
def generic(kiln: T):
    kiln.fire() # => none
class Shop:
    def __init__(self):
        self.kiln = Kiln()
    def light(self):
        light() # => src/oven/kiln.py::fire
        self.kiln.fire() # => src/oven/kiln.py::Kiln.fire
`,
  }));

Deno.test("JavaScript's modules, barrels, aliases, workspaces and scopes resolve", () =>
  holds({
    "package.json": '{ "workspaces": ["packages/*"] }',
    "base.json": '{ // Aliases.\n"compilerOptions": { "paths": { "@/*": ["./src/*"], }, } }',
    "tsconfig.json": '{ "extends": "./base.json" }',
    "packages/clay/package.json": '{ "name": "@shop/clay", "exports": { ".": { "import": "./dist/main.js" } } }',
    "packages/clay/src/main.ts": "export const wedge = () => 1;\n",
    "src/oven/kiln.ts": `export class Kiln { fire() {} }
export function fire() {}
export async function make(): Promise<Kiln> {}
export default function vent() {}
`,
    "src/oven/index.ts": `export * from "./kiln.js";
export * from "./index";
export { fire as light, default as open } from "./kiln";
export * as all from "./kiln";
`,
    "src/old.js": "function cool() {}\nmodule.exports = { cool, dry() {} };\n",
    "src/one.cjs": "module.exports = function trim() {};\nmodule.exports.more = () => {};\n",
    "src/main.tsx": `import { all, fire, Kiln, light, make, open } from "@/oven";
import air from "./oven/kiln";
import old from "./old";
import { wedge } from "@shop/clay";
import fs, { readFile as read } from "node:fs";
import axios from "axios";
import { lost } from "./nowhere";
const { cool: chill } = require("./old");
const one = require("./one.cjs");
light(all.fire()); // => src/oven/kiln.ts::fire src/oven/kiln.ts::fire
air(open()); // => src/oven/kiln.ts::vent src/oven/kiln.ts::vent
chill(old.dry()); // => src/old.js::cool src/old.js::dry
one(one.more()); // => src/one.cjs::trim src/one.cjs::more
wedge(lost()); // => packages/clay/src/main.ts::wedge
read(fs.promises.rm()); // => pkg:node:fs::readFile pkg:node:fs::promises.rm
axios(axios.get()); // => pkg:axios::default pkg:axios::get
async function shadows({ light }, kiln: Kiln | null, either: Kiln | Shop, other) {
  light(other.fire(), either.fire()); // => none
  kiln?.fire(); // => src/oven/kiln.ts::Kiln.fire
  (await make()).fire(); // => src/oven/kiln.ts::make src/oven/kiln.ts::Kiln.fire
  { const fire = other; fire(); } // => none
  fire(); // => src/oven/kiln.ts::fire
  air(); // => none
  if (other) { var air = other; }
  let changing = new Kiln();
  changing = other;
  changing.fire(); // => none
}
class Shop extends Kiln {
  constructor(private kiln: Kiln) {}
  sell() {
    this.kiln.fire(() => this.sell()); // => src/oven/kiln.ts::Kiln.fire src/main.tsx::Shop.sell
    other(function () { this.sell(); }); // => none
    return <Shop>{super.fire()}</Shop>; // => src/main.tsx::Shop src/oven/kiln.ts::Kiln.fire
  }
}
`,
    "src/App.vue": '<script setup>\nimport { fire } from "./oven";\nfire(); // => src/oven/kiln.ts::fire\n</script>\n',
  }));

Deno.test("Go's packages, methods and scopes resolve", () =>
  holds({
    "go.mod": "module example.com/shop\n",
    "oven-v1/kiln.go": `package oven
type Base struct{}
type Kiln struct {
\t*Base
}
func New() (int, *Kiln, error) { return 0, nil, nil }
func Fire() {}
`,
    "oven-v1/fire.go": `package oven
func (b *Base) Cool() {}
func (k *Kiln) Fire() {
\tk.Cool() // => oven-v1/fire.go::Base.Cool
\tFire() // => oven-v1/kiln.go::Fire
}
`,
    "main.go": `package main
import (
\t"net/http"
\t"example.com/shop/oven-v1"
\t"gopkg.in/yaml.v3"
)
func main(client *http.Client) {
\tcount, kiln, _ := oven.New() // => oven-v1/kiln.go::New
\tkiln.Fire(count.Fire()) // => oven-v1/fire.go::Kiln.Fire
\tclient.Do(yaml.Marshal()) // => pkg:net/http::Client.Do pkg:gopkg.in/yaml.v3::Marshal
\thttp := http.Get() // => pkg:net/http::Get
\thttp.Get() // => none
\tfor _, kiln := range all { kiln.Fire() } // => none
}
`,
  }));

Deno.test("Rust's modules, crates, impls and scopes resolve", () =>
  holds({
    "Cargo.toml": '[package]\nname = "pot-shop"\n[dependencies]\nserde_json = "1"\nclay = { path = "clay" }\n',
    "clay/Cargo.toml": '[package]\nname = "clay"\n',
    "clay/src/lib.rs": "mod wedge;\npub use wedge::wedge;\n",
    "clay/src/wedge.rs": "pub fn wedge() {}\n",
    "src/lib.rs": "pub mod oven;\npub use oven::kiln::*;\n",
    "src/oven/mod.rs": "pub mod kiln;\npub trait Cool { fn cool(&self) {} }\npub fn vent() {}\n",
    "src/oven/kiln.rs": `pub struct Kiln;
impl super::Cool for Kiln {}
impl Kiln {
    pub fn new() -> Result<Self, ()> { crate::oven::vent() } // => src/oven/mod.rs::vent
    pub fn fire(&self) { self.cool(); fire() } // => src/oven/mod.rs::Cool.cool src/oven/kiln.rs::fire
}
pub fn fire() {}
mod tests {
    use super::*;
    fn fires() { assert_eq!(fire(), 1); } // => src/oven/kiln.rs::fire
}
`,
    "src/main.rs": `use pot_shop::{fire as light, oven::{self}, Kiln};
use std::fs;
fn main(many: Vec<Kiln>, boxed: &Box<Kiln>) {
    let kiln = Kiln::new()?; // => src/oven/kiln.rs::Kiln.new
    kiln.fire(oven::vent()); // => src/oven/kiln.rs::Kiln.fire src/oven/mod.rs::vent
    boxed.fire(many.fire()); // => src/oven/kiln.rs::Kiln.fire
    let light = light(); // => src/oven/kiln.rs::fire
    let kiln = light(); // => none
    kiln.fire(); // => none
    clay::wedge(serde_json::from_str::<u8>(fs::read())); // => clay/src/wedge.rs::wedge pkg:serde_json::from_str pkg:std::fs.read
}
`,
  }));

Deno.test("Java's packages, imports, overloads and scopes resolve", () =>
  holds({
    "src/main/java/shop/oven/Base.java": "package shop.oven;\npublic class Base { public void fire() {} }\n",
    "src/main/java/shop/oven/Kiln.java": `package shop.oven;
public class Kiln extends Base {
  public void fire(int heat) { fire(); } // => src/main/java/shop/oven/Base.java::Base.fire
  public static Kiln make() {}
}
`,
    "src/test/java/shop/Main.java": `package shop;
import java.util.*;
import shop.oven.Kiln;
import static shop.oven.Kiln.make;
import static org.junit.Assert.fail;
class Main {
  Kiln kiln;
  void run(List<Kiln> all) {
    kiln.fire(1); // => src/main/java/shop/oven/Kiln.java::Kiln.fire
    var made = make(); // => src/main/java/shop/oven/Kiln.java::Kiln.make
    made.fire(); // => src/main/java/shop/oven/Base.java::Base.fire
    all.forEach(kiln -> kiln.fire(1)); // => pkg:java.util::List.forEach
    fail(Integer.parseInt("1")); // => pkg:org.junit::Assert.fail pkg:java.lang::Integer.parseInt
  }
}
`,
  }));

Deno.test("a half-typed line, a circle of imports and a broken manifest hide no other definition", () =>
  holds({
    "tsconfig.json": '{ "extends": "./tsconfig.json", "compilerOptions": { "paths": 3',
    "package.json": "[",
    "a.ts": 'export { ring } from "./b";\nfunction open( { if (\nexport function fire() {}\n',
    "b.ts":
      'export { ring } from "./a";\nimport { fire, ring } from "./a";\nimport { x } from "x";\nfire(ring(x())); // => a.ts::fire pkg:x::x\n',
  }));

Deno.test("CommonJS's classes, prototypes and single exports resolve", () =>
  holds({
    "kiln.js": "class Kiln { static make() {} fire() {} }\nmodule.exports = Kiln;\n",
    "old.js": `function Pot() {}
Pot.prototype.dry = function () {
  this.crack(); // => old.js::Pot.crack
};
Pot.prototype.crack = function () {};
function trim() {}
exports.Pot = Pot;
module.exports.cut = trim;
exports.glaze = function () {};
`,
    "lib/index.js": 'module.exports = { ...require("../old"), Kiln: require("../kiln") };\n',
    "main.js": `const Kiln = require("./kiln");
const cut = require("./old").cut;
const lib = require("./lib");
new Kiln().fire(Kiln.make()); // => kiln.js::Kiln kiln.js::Kiln.fire kiln.js::Kiln.make
cut(require("./old").glaze()); // => old.js::trim old.js::glaze
new lib.Pot().dry(lib.Kiln.make()); // => old.js::Pot old.js::Pot.dry kiln.js::Kiln.make
import("./old").then(async () => (await import("./old")).glaze()); // => old.js::glaze
`,
  }));
