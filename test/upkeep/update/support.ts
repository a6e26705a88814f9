import assert from "node:assert/strict";
import { printAnchor } from "../../../src/format/anchor.ts";
import { check } from "../../../src/check/mod.ts";
import { listNotes } from "../../../src/notes/list.ts";
import { init, update } from "../../../src/upkeep/update/mod.ts";
import { Shadow } from "../../../src/store/shadow.ts";
import { projectOf } from "../../support/kiln.ts";
import { Repo } from "../../support/repo.ts";

export const FILE = "oven/kiln.py";
export const SHADOW = `.shadow/${FILE}.md`;
export const FIRE = `${FILE}::Kiln.fire`;
export const COOL = `${FILE}::Kiln.cool`;
export const SOAK = `${FILE}::soak`;
export const PLAN = "oven/ramp.py::plan";
export const SET = "ui/dial.py::Dial.set";
export const DREAMT = { source: "exploration" };

export const SOAK_CODE = `def soak(minutes, probe):
    readings = [probe.read() for _ in range(minutes)]
    drift = max(readings) - min(readings)
    if drift > TOLERANCE:
        raise Unsteady(drift, readings)
    return sum(readings) / len(readings)
`;

/** Its bodies are long enough to be told from one another. */
export const OVEN = {
  [FILE]: `class Kiln:
    def fire(self, heat):
        if heat > self.limit:
            raise ValueError("too hot")
        self.burner.open(heat * self.gain)
        self.log.append(("fired", heat))
        return heat

    def cool(self):
        while self.sensor.celsius() > 40:
            self.fan.spin(3)
        self.door.unlock()


${SOAK_CODE}`,
  "oven/ramp.py": `def plan(steps):
    ordered = sorted(steps, key=lambda step: step.target)
    return [Segment(step.target, step.rate) for step in ordered if step.rate > 0]
`,
  "ui/dial.py": `class Dial:
    def set(self, value):
        self.angle = clamp(value, 0, 270)
        self.screen.redraw(self.angle)
`,
};

export async function fullRepo(files = OVEN, options = undefined) {
  const repo = Repo.create(files, options);
  await init(await projectOf(repo));
  if (repo.exists(".git")) repo.commit("Add the shadow");
  return repo;
}

export function snapshot(repo) {
  return Object.fromEntries(new Shadow(repo.root).list("").map((path) => [path, repo.read(`.shadow/${path}`)]));
}

/** Updates, and holds the result to what is true of any update: a dry run foretells it, a second run adds nothing. */
export async function updated(repo, options = {}) {
  const before = snapshot(repo);
  const foretold = await update(await projectOf(repo), { ...options, dryRun: true });
  assert.deepEqual(snapshot(repo), before);
  const result = await update(await projectOf(repo), options);
  const after = snapshot(repo);
  assert.deepEqual(foretold, result);
  for (const all of [false, true]) assert.deepEqual((await update(await projectOf(repo), { all })).changes, []);
  assert.deepEqual(snapshot(repo), after);
  assert.deepEqual(await faults(repo), []);
  return result;
}

export async function faults(repo) {
  return (await check(await projectOf(repo))).filter(({ code }) => code === "format")
    .map(({ file, message }) => `${file}: ${message}`);
}

export async function notesOf(repo) {
  return (await listNotes(await projectOf(repo), {})).notes;
}

/** By each note's text: its places and its freshness. */
export async function homes(repo) {
  const notes = await notesOf(repo);
  const byText = Object.fromEntries(
    notes.map((
      { text, anchor, refs, freshness },
    ) => [text, [...[anchor ?? [], refs].flat().map(printAnchor), freshness].join(" ")]),
  );
  assert.equal(Object.keys(byText).length, notes.length, "a note is there twice");
  return byText;
}

export function rename(repo, from, to) {
  repo.write({ [to]: repo.read(from), [from]: null });
}

export function cloneOf(repo, ...options) {
  const clone = new Repo();
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  clone.git("clone", "-q", ...identity, ...options, `file://${repo.root}`, ".");
  return clone;
}

export const stateOf = (repo) => JSON.parse(repo.read(".shadow/_meta/state.json"));
