/** One small kiln in each language. Its tests miss a boundary, a statement, a branch and a function. */

export const JAVASCRIPT = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "src/kiln.js": `export function fire(kiln, heat) {
  kiln.firings += 1;
  return heat > 900;
}

export function load(pots) {
  if (pots === 0) throw new Error("empty");
  return pots;
}

export function cool(heat) {
  const half = heat / 2;
  const rounded = Math.round(half);
  return rounded;
}

export function isHot(heat) {
  return heat >= 50;
}
`,
  "test/kiln.test.js": `import assert from "node:assert";
import { fire, isHot, load } from "../src/kiln.js";
assert(fire({ firings: 0 }, 1000) && load(2) === 2 && isHot(50));
`,
};

export const PYTHON = {
  "oven/__init__.py": "",
  "oven/kiln.py": `"""A kiln."""
from __future__ import annotations

def fire(kiln, heat):
    """Fires it."""
    kiln["firings"] += 1
    return heat > 900

def load(pots):
    if pots == 0: raise ValueError("empty")
    return pots

def cool(heat):
    half = heat / 2
    rounded = round(half)
    return rounded

def is_hot(heat):
    return heat >= 50
`,
};

export const PYTEST = `from oven.kiln import *

def test_fire():
    assert fire({"firings": 0}, 1000) and load(2) == 2

def test_hot():
    assert is_hot(50)
`;

export const UNITTEST = `import unittest
from oven.kiln import *

class KilnTest(unittest.TestCase):
    def test_all(self):
        self.assertTrue(fire({"firings": 0}, 1000) and load(2) == 2 and is_hot(50))
`;

export const GO = {
  "go.mod": "module example.invalid/oven\n\ngo 1.20\n",
  "kiln/kiln.go": `package kiln

func fire(firings *int, heat int) bool {
	*firings += 1
	return heat > 900
}

func load(pots int) int {
	if pots == 0 {
		panic("empty")
	}
	return pots
}

func cool(heat int) int {
	half := heat / 2
	rounded := half + 1
	return rounded
}

func stack(pots []int, pot int) []int {
	glazed := pot + 1
	println(pot)
	keep(glazed)
	return pots
}

func keep(int) {}
`,
  "kiln/kiln_test.go": `package kiln

import "testing"

func TestKiln(t *testing.T) {
	if !fire(new(int), 1000) || load(2) != 2 || stack(nil, 1) != nil {
		t.Fail()
	}
}
`,
};

export const RUST = {
  "Cargo.toml": `[package]\nname = "oven"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n`,
  "src/lib.rs": `#![deny(unreachable_code)]
pub fn fire(firings: &mut u32, heat: u32) -> bool {
    *firings += 1;
    heat > 900
}

pub fn load(pots: u32) -> u32 {
    if pots == 0 {
        panic!("empty");
    }
    pots
}

pub fn cool(heat: u32) -> u32 {
    let half = heat / 2;
    let rounded = half + 1;
    rounded
}

pub const fn shelves() -> usize { 3 }
pub static SHELVES: [u8; shelves()] = [0; shelves()];

#[cfg(test)]
mod tests {
    #[test]
    fn fires() {
        assert!(super::fire(&mut 0, 1000) && super::load(2) == 2);
    }
}
`,
};

/** The four notes that each kiln earns, sorted. */
export function notesFor(file, statement, condition) {
  return [
    `${file}::cool: No test runs \`cool\`: the tests still pass when it aborts on entry.`,
    `${file}::fire: Nothing checks the boundary of \`heat > 900\`: the tests still pass when \`>\` becomes \`>=\`.`,
    `${file}::fire: Nothing checks the effect of \`${statement}\`: the tests still pass without it.`,
    `${file}::load: No test trips the guard \`${condition}\`: the tests still pass when its branch aborts.`,
  ];
}
