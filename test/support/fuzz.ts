import * as fc from "fast-check";

/** Seeded and quick. `SHADOW_FUZZ=100` makes every property run a hundred times as long, and `SHADOW_SEED` picks the seed. */
export function runs(numRuns) {
  return {
    seed: Number(Deno.env.get("SHADOW_SEED") ?? 1),
    numRuns: numRuns * Number(Deno.env.get("SHADOW_FUZZ") ?? 1),
  };
}

const PIECES = [
  "# Shadow: a.py",
  "## `f`",
  "### `K.m`",
  "## class K",
  "## File-Level",
  "## Cross-References",
  "## Notes",
  "- ",
  "* ",
  "  - ",
  "  ",
  "A claim.",
  "_(verified, source: user)_",
  "*(refuted, source: exploration, labels: [bug], n: 1)*",
  "_(",
  ")_",
  "Also involves: `b.py::g`",
  "Dream report: `_dreams/x/`",
  "```",
  "~~~",
  "<!-- ",
  " -->",
  "_No discoveries yet._",
  "REMOVED",
  "[s](../_cross/s.md)",
  "**Refs**:",
  "**Discovery**: ",
  "**Category**: contract",
  "`a.py::f`",
  "---",
  "\\",
  "\uFEFF",
  "é😀",
];

/** Text made of the format's own pieces, in any order, with any line ends. */
export const markdown = fc.array(
  fc.oneof(
    fc.constantFrom(...PIECES),
    fc.constantFrom("\n", "\n", "\n\n", "\n  ", "\r\n"),
    fc.string({ maxLength: 4 }),
  ),
  { maxLength: 60, size: "max" },
).map((pieces) => pieces.join(""));
