/** A project in which record, update, meditate and reconcile each have several files to write. */
import { spawnSync } from "node:child_process";
import { update } from "../../src/upkeep/update/mod.ts";
import { parseNotes } from "../../src/notes/stored.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { frogDream, KILN, kilnRepo, shadowFiles, withProject } from "../support/dreams.ts";
import { note } from "../support/kiln.ts";

export const WRITERS = {
  record: ["record", "kiln.mjs::Kiln.fire", "All count in Celsius.", "--also", "dial.mjs", "--also", "shelf.mjs"],
  update: ["update"],
  meditate: ["meditate"],
  reconcile: ["reconcile"],
};

/** The notes that are there from the start, and those that each writer adds. */
export const KEPT = ["Caps at 1300.", "Cools by 100.", "Plans lazily.", "Stacks the heaviest pot first, by weight."];
export const ADDED = {
  record: ["All count in Celsius."],
  update: [],
  meditate: [],
  reconcile: ["Dreamt across files.", "Dreamt of fire.", "Dreamt of the dial."],
};

const STACK = "export function stack(pots) {\n  return pots.toSorted((a, b) => b.weight - a.weight);\n}\n";
const COOL = KILN.slice(KILN.indexOf("export function cool"));
const SHELF = "export const SHELVES = 4;\n";

/** A file is renamed, two functions swap files, one note is there twice, and a dream waits. */
export async function busyRepo() {
  const repo = kilnRepo({ "shelf.mjs": SHELF + STACK });
  const anchors = ["kiln.mjs::Kiln.fire", "kiln.mjs::cool", "ramp.mjs::plan", "shelf.mjs::stack"];
  for (const [at, anchor] of anchors.entries()) await note(repo, anchor, KEPT[at]);
  await withProject(repo, update);
  repo.edit(".shadow/kiln.mjs.md", "- Caps", "- Twin.\n  _(verified, source: exploration)_\n".repeat(2) + "- Caps");
  repo.commit("Notes");
  repo.git("mv", "ramp.mjs", "slope.mjs");
  repo.write({ "kiln.mjs": KILN.replace(COOL, STACK), "shelf.mjs": SHELF + COOL });
  repo.commit("Moves");
  const [across, fire, dial] = ADDED.reconcile;
  frogDream(repo, "heat", {
    discoveries: [{ anchor: "kiln.mjs::Kiln.fire", text: fire }, { anchor: "dial.mjs::turn", text: dial }],
    cross_cutting: [{ slug: "across", text: across, refs: ["kiln.mjs::Kiln", "dial.mjs::turn", "shelf.mjs::SHELVES"] }],
  });
  return repo;
}

/** The text of each note on disk, once for each copy, but for the twin that `meditate` merges. */
export function claims(repo) {
  const shadow = new Shadow(repo.root);
  return shadow.notePaths().flatMap((path) => parseNotes(path, shadow.read(path)).notes)
    .map(({ text }) => text).filter((text) => text !== "Twin.").sort();
}

/** Every file of the shadow, without the times, which differ from run to run. */
export function timeless(repo) {
  return JSON.parse(JSON.stringify(shadowFiles(repo)).replace(/\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?/g, ""));
}

/** Gives a function that puts the project, with its git folder, back as it is now. */
export function savepoint(repo) {
  const copy = `${repo.base}/savepoint`;
  spawnSync("cp", ["-a", repo.root, copy]);
  return () => {
    Deno.removeSync(repo.root, { recursive: true });
    spawnSync("cp", ["-a", copy, repo.root]);
  };
}
