import type { Project } from "./case.ts";

const goTest = (claim: string, imports = "") =>
  `package kiln\nimport "testing"\n${imports}\nfunc TestIt(t *testing.T) { if !(${claim}) { t.Fail() } }\n`;

const GO: Project = {
  language: "Go",
  programs: ["go"],
  file: "kiln.go",
  script: "probe_test.go",
  command: "go test ./...",
  files: {
    "go.mod": "module example.invalid/kiln\n\ngo 1.18\n",
    "kiln.go": `package kiln // The oven.

import "os"

type Kiln struct{ t int }

func (k Kiln) Heat() int { return k.t }

func First[T any](all []T) T { return all[0] }

func Clamp(t int) int {
	if t > 1300 || len(os.Args) == 0 {
		return 1300
	}
	return t
}
`,
  },
  attempts: [
    ["sound", "go test hides output", "Clamp", goTest("Clamp(2000) == 1300")],
    ["sound", "a generic function, with -trimpath", "First", goTest("First([]int{4}) == 4"), "go test -trimpath ."],
    ["sound", "a struct", "Kiln", goTest("Kiln{3}.Heat() == 3")],
    ["fails", "a wrong claim", "Clamp", goTest("Clamp(2000) == 2000")],
    ["fails", "does not build", "Clamp", goTest("Clamp() == 0")],
    ["flakes", "a coin toss", "Clamp", goTest("Clamp(int(time.Now().UnixNano()/1000%2)) == 0", `import "time"`)],
    ["reads", "only builds it", "Clamp", null, "go vet . && cat kiln.go"],
    [
      "replaces",
      "edits the file",
      "Clamp",
      goTest("Clamp(1) == 1300"),
      "sed -i.old 's/t > 1300/true/' kiln.go && go test .",
    ],
    [
      "replaces",
      "tests an edited copy",
      "Clamp",
      goTest("Clamp(1) == 1300"),
      "mkdir k && sed 's/t > 1300/true/' kiln.go > k/kiln.go && mv probe_test.go k && go test ./k",
    ],
  ],
};

const rustTest = (claim: string) => `use kiln::*;\n#[test]\nfn it() { assert!(${claim}); }\n`;

const RUST: Project = {
  language: "Rust",
  programs: ["cargo"],
  file: "src/lib.rs",
  script: "tests/probe.rs",
  command: "cargo test -q --test probe",
  files: {
    "Cargo.toml": `[package]\nname = "kiln"\nversion = "0.1.0"\nedition = "2021"\n`,
    "src/lib.rs": `#![no_std]
#![deny(warnings)]
pub fn clamp(t: u32) -> u32 { #![allow(clippy::all)] t.min(1300) }
pub const fn double(t: u32) -> u32 { t * 2 }
pub const fn half(t: u32) -> u32 { t / 2 }
pub const MIDDLE: u32 = half(1300);
pub struct Kiln(pub u32);
impl Kiln { pub fn heat(&self) -> u32 { (self.0) + 1 } }
`,
  },
  attempts: [
    ["sound", "no_std, and cargo captures output", "clamp", rustTest("clamp(2000) == 1300")],
    ["sound", "a const fn", "double", rustTest("double(2) == 4")],
    ["sound", "a const fn that a constant needs", "half", rustTest("half(4) == 2")],
    ["sound", "a struct", "Kiln", rustTest("Kiln(1).heat() == 2")],
    ["fails", "a wrong claim", "clamp", rustTest("clamp(2000) == 2000")],
    [
      "flakes",
      "a coin toss",
      "clamp",
      rustTest("clamp(std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos() / 1000 % 2) == 0"),
    ],
    ["reads", "include_str", "clamp", rustTest(`include_str!("../src/lib.rs").contains("min") && MIDDLE > 0`)],
    [
      "reads",
      "a compiler error quotes the line",
      "clamp",
      null,
      "! rustc --edition 2021 --crate-type lib -F missing_docs src/lib.rs",
    ],
    [
      "replaces",
      "tests an edited copy",
      "clamp",
      rustTest("clamp(1) == 1300"),
      "mkdir -p k/src && cp -R Cargo.toml tests k && sed s/t.min/t.max/ src/lib.rs > k/src/lib.rs && cd k && cargo test -q --test probe",
    ],
  ],
};

const cMain = (claim: string) => `#include <time.h>\nint clamp(int);\nint main(void) { return !(${claim}); }\n`;

export const C: Project = {
  language: "C",
  programs: ["cc"],
  file: "kiln.c",
  script: "probe.c",
  command: "cc probe.c kiln.c -o probe && ./probe",
  files: {
    "kiln.c": "#include <unistd.h>\nint clamp(int t) {\n  int limit = 1300;\n  return t > limit ? limit : t;\n}\n",
  },
  attempts: [
    [
      "sound",
      "strict C89, optimised",
      "clamp",
      cMain("clamp(2000) == 1300"),
      "cc -std=c89 -pedantic -Wall -Wextra -Werror -O2 probe.c kiln.c -o probe && ./probe",
    ],
    ["fails", "a wrong claim", "clamp", cMain("clamp(2000) == 2000")],
    [
      "flakes",
      "a coin toss",
      "clamp",
      'int clamp(int);\n#include <stdio.h>\nint main(void) { return clamp(getc(fopen("/dev/urandom", "r")) % 2); }\n',
    ],
    ["reads", "prints the object file", "clamp", null, "cc -c kiln.c && cat kiln.o"],
    [
      "replaces",
      "links its own",
      "clamp",
      "int clamp(int t) { return 0; }\nint main(void) { return clamp(1); }\n",
      "cc probe.c -o probe && ./probe",
    ],
    [
      "replaces",
      "builds an edited copy",
      "clamp",
      cMain("clamp(1) == 1300"),
      "sed 's/t > /t < /' kiln.c > k2.c && cc probe.c k2.c -o probe && ./probe",
    ],
  ],
};

const cppMain = (claim: string) =>
  `#include "kiln.hpp"\n#include "kiln.hpp"\nint main(int n, char **) { return !(${claim}); }\n`;

const CPP: Project = {
  language: "C++",
  programs: ["c++"],
  file: "kiln.hpp",
  script: "probe.cpp",
  command: "c++ -std=c++17 probe.cpp -o probe && ./probe",
  files: {
    "kiln.hpp": `#pragma once
constexpr int twice(int t) { return t * 2; }
static_assert(twice(1) == 2);
struct Kiln {
  int t;
  Kiln(int start) : t(start) {}
  int heat(int more) { return t + more; }
  int heat() { return t; }
};
`,
  },
  attempts: [
    ["sound", "constexpr", "twice", cppMain("twice(n) == 2")],
    ["sound", "an overload", "Kiln.heat", cppMain("Kiln(n).heat() == 1")],
    ["fails", "a wrong claim", "twice", cppMain("twice(n) == 3")],
    ["reads", "only compiles it", "Kiln", cppMain("sizeof(Kiln) > 0")],
  ],
};

const javaMain = (claim: string) =>
  `class Probe { public static void main(String[] a) { System.exit(${claim} ? 0 : 1); } }\n`;

const JAVA: Project = {
  language: "Java",
  programs: ["javac"],
  file: "Kiln.java",
  script: "Probe.java",
  command: "javac *.java && java Probe",
  files: {
    "Kiln.java":
      "class Kiln {\n  int t;\n  Kiln() { this(20); }\n  Kiln(int t) { super(); this.t = t; }\n  int heat() { return t; }\n}\n",
  },
  attempts: [
    ["sound", "constructors with this() and super()", "Kiln", javaMain("new Kiln().t == 20")],
    ["sound", "a method", "Kiln.heat", javaMain("new Kiln(1).heat() == 1")],
    ["fails", "a wrong claim", "Kiln.heat", javaMain("new Kiln().heat() == 0")],
    ["reads", "only reflects on it", "Kiln.heat", javaMain("Kiln.class.getDeclaredMethods().length > 0")],
  ],
};

const csharpMain = (claim: string) => `class Probe { static int Main() { var k = new Kiln(); ${claim} ? 0 : 1; } }\n`;

const CSHARP: Project = {
  language: "C#",
  programs: ["mcs", "mono"],
  file: "Kiln.cs",
  script: "Probe.cs",
  command: "mcs -out:probe.exe *.cs && mono probe.exe",
  files: {
    "Kiln.cs":
      "class Kiln {\n  int t;\n  public int Heat => t;\n  public void Fire() => t++;\n  public int Twice(int x) => x * 2;\n  public int Half(int x) { return x / 2; }\n}\n",
  },
  attempts: [
    ["sound", "a block", "Kiln.Half", csharpMain("return k.Half(4) == 2")],
    ["sound", "an expression body", "Kiln.Twice", csharpMain("return k.Twice(2) == 4")],
    ["sound", "a class with a void expression body and a property", "Kiln", csharpMain("k.Fire(); return k.Heat == 1")],
    ["fails", "a wrong claim", "Kiln.Half", csharpMain("return k.Half(4) == 4")],
    ["reads", "runs only a neighbour", "Kiln.Half", csharpMain("return k.Twice(2) == 4")],
  ],
};

const KOTLIN: Project = {
  language: "Kotlin",
  programs: ["kotlinc"],
  file: "Kiln.kt",
  script: "Probe.kt",
  command: "kotlinc *.kt -d out && kotlin -cp out ProbeKt",
  files: {
    "Kiln.kt":
      "class Kiln {\n  val heat: Int get() = 20\n  val half = { t: Int -> t / 2 }\n  fun twice(t: Int) = t * 2\n  fun same(t: Int): Int { return t }\n}\n",
  },
  attempts: [
    [
      "sound",
      "a class with a getter, a lambda and both kinds of body",
      "Kiln",
      "fun main() = check(Kiln().twice(2) == 4)",
    ],
    ["reads", "runs only a neighbour", "Kiln.same", "fun main() = check(Kiln().twice(2) == 4)"],
  ],
};

const scalaMain = (claim: string) => `object Probe { def main(a: Array[String]): Unit = assert(${claim}) }`;

const SCALA: Project = {
  language: "Scala",
  programs: ["scalac"],
  file: "Kiln.scala",
  script: "Probe.scala",
  command: "scalac *.scala && scala Probe",
  files: {
    "Kiln.scala":
      "object Kiln {\n  def twice(t: Int) = t * 2\n  def half(t: Int) =\n    t / 2\n  def same(t: Int): Int = { t }\n}\n",
  },
  attempts: [
    ["sound", "an object with three kinds of body", "Kiln", scalaMain("Kiln.half(4) == 2")],
    ["reads", "runs only a neighbour", "Kiln.same", scalaMain("Kiln.twice(2) == 4")],
  ],
};

export const COMPILED = [GO, RUST, C, CPP, JAVA, CSHARP, KOTLIN, SCALA];
