import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { listNotes } from "../../src/notes/list.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { shadowOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

export const code = (name, number) =>
  `def ${name}(weight):\n    base = tariff(weight, "${name}")\n    return base + ${number}\n`;

/** A note as ShadowFrog writes it, whose baseline only git's history can give. */
export const bareNote = (name, text = `Adds fifteen to ${name}.`) =>
  shadowOf(`src/${name}.py`, `## \`${name}\``, "", `- ${text}`, "  _(verified, source: exploration)_");

/** Each name is a file with one function, which has changed since its note was committed. */
export function changedRepo(names = ["fare"]) {
  const files = (number) => Object.fromEntries(names.map((name) => [`src/${name}.py`, code(name, number)]));
  const repo = Repo.create(Object.assign(files(15), ...names.map((name) => bareNote(name))));
  repo.write(files(16));
  for (const name of names) repo.edit(`.shadow/src/${name}.py.md`, "## Cross", "\n## Cross");
  repo.commit();
  return repo;
}

/** A blobless clone beside a repository. It counts its trips to the remote, which can be taken away. */
export function bloblessClone(origin) {
  origin.git("config", "uploadpack.allowFilter", "true");
  origin.git("config", "uploadpack.allowAnySHA1InWant", "true");
  const clone = new Repo();
  clone.git("clone", "-q", "--filter=blob:none", `file://${origin.root}`, ".");
  const setOnline = (isOnline) =>
    clone.write({
      "../serve": `echo >>${clone.base}/trips; ${isOnline ? 'exec git upload-pack "$@"' : "echo no route >&2; exit 1"}`,
    });
  setOnline(true);
  clone.write({ "../trips": "" });
  clone.git("config", "remote.origin.uploadpack", `sh ${clone.base}/serve`);
  return Object.assign(clone, { setOnline, trips: () => clone.read("../trips").length });
}

/** Overwrites a loose object, or with null deletes it. Gives the function that puts it back. */
export function damage(repo, name, content) {
  const id = repo.git("rev-parse", name);
  const path = `.git/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  const bytes = Deno.readFileSync(repo.path(path));
  repo.write({ [path]: null });
  if (content !== null) repo.write({ [path]: content });
  return () => repo.write({ [path]: bytes });
}

/** A project that stays open, as a server's does. */
export async function watched(repo) {
  const warnings = [];
  const project = await openProject(new Shadow(repo.root), { warn: (message) => warnings.push(message) });
  const freshness = async () => (await listNotes(project, {})).notes.map(({ freshness }) => freshness);
  return { project, warnings, freshness };
}

/** The variables under which `git` is another program: one at a path, or a script. */
export function withGit(repo, { program = undefined, script = undefined }) {
  mkdirSync(repo.path("../bin"));
  if (program) symlinkSync(program, repo.path("../bin/git"));
  else {
    repo.write({ "../bin/git": `#!/bin/sh\n${script}\n` });
    chmodSync(repo.path("../bin/git"), 0o755);
  }
  return { PATH: `${repo.base}/bin:${Deno.env.get("PATH")}` };
}
