/** Dream branches for tests: ours, made by the real engine and a scripted agent, and ones as ShadowFrog leaves them. */
import { mkdirSync } from "node:fs";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { Repo } from "./repo.ts";

export const KILN = `export class Kiln {
  fire(degrees) {
    return Math.min(degrees, 1300);
  }
}

export function cool(degrees) {
  return degrees - 100;
}
`;

/** Made up, and in two halves so that no scanner takes this file for a leak. */
export const TOKEN = "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx";

export function kilnRepo(files = {}) {
  const others = { "ramp.mjs": "export function plan() {}\n", "dial.mjs": "export function turn() {}\n" };
  return Repo.create({ "kiln.mjs": KILN, ...others, ...files });
}

export function setUserSettings(repo, settings) {
  mkdirSync(`${repo.env.XDG_CONFIG_HOME}/shadow-ls`, { recursive: true });
  Deno.writeTextFileSync(`${repo.env.XDG_CONFIG_HOME}/shadow-ls/config.json`, JSON.stringify(settings));
}

/** Runs a function on the repository's project, in this process. */
export async function withProject(repo, use) {
  const project = await openProject(new Shadow(repo.root));
  try {
    return await use(project);
  } finally {
    await project.close();
  }
}

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** An agent command that writes files, runs a script, and answers. */
export function scripted({ files = {}, script = "true", answer }) {
  const writes = Object.entries(files).map(([file, text]) => `printf %s ${quoted(text)} > ${quoted(file)}`);
  return [...writes, script, `printf %s ${quoted(JSON.stringify(answer))} > "$SHADOW_DREAM_RESULT"`].join("\n");
}

/** A probe file that passes where an expression about the kiln is true. */
export function probeFor(expression) {
  return `import { cool, Kiln } from "./kiln.mjs";\nprocess.exit(${expression} ? 0 : 1);\n`;
}

export const CAPPED = {
  anchor: "kiln.mjs::Kiln.fire",
  text: "It caps the temperature at 1300.",
  probe: { command: "node probe.mjs", files: ["probe.mjs"] },
};
export const CAPPED_FILES = { "probe.mjs": probeFor("new Kiln().fire(2000) === 1300") };

/** Runs one dream, and gives it as `dream --json` does. */
export async function dream(repo, { discoveries = [CAPPED], files = CAPPED_FILES, script, ...rest } = {}, ...flags) {
  const answer = { title: "Overheating", verdict: "useful", report: "It was tried.", discoveries, ...rest };
  const agent = ["--agent", "command", "--agent-command", scripted({ files, script, answer })];
  const aim = flags.includes("--from") ? [] : ["--scope", "kiln.mjs::Kiln.fire"];
  return (await repo.json("dream", ...agent, ...aim, ...flags)).dreams[0];
}

export const PATCH =
  "diff --git a/try.mjs b/try.mjs\nnew file mode 100644\n--- /dev/null\n+++ b/try.mjs\n@@ -0,0 +1 @@\n+1;\n";

let made = 0;

/**
 * Makes a branch as ShadowFrog does, with no checkout. `fields` go into its manifest. Options: `files` to add or to put in
 * an artifact's place (null for none), `namespace`, `remote`, and the `start` to build on.
 */
export function frogDream(repo, slug, fields = {}, { files = {}, namespace = "project", remote, start = "main" } = {}) {
  const id = `20310304-${String(++made).padStart(6, "0")}Z-${slug}`;
  const branch = `dream/${namespace}/${id}`;
  const base = repo.git("rev-parse", start);
  const folder = `.shadow/_dreams/${id}`;
  const manifest = {
    dream_id: id,
    branch,
    parent_branch: start,
    category: "bug hunting",
    verdict: "useful",
    title: slug,
  };
  const json = JSON.stringify({ ...manifest, ...fields });
  const all = {
    "manifest.json": json,
    "report.md": `---\ndream_id: "${id}"\nbase_commit: ${base}\n---\n\n# ${slug}\n`,
    "patch.diff": PATCH,
    "try.mjs": "1;\n",
    ...typeof files === "function" ? files(json) : files,
  };
  const placed = Object.entries(all).map(([file, content]) => [
    /^(?:manifest\.json|report\.md|patch\.diff)$/.test(file) ? `${folder}/${file}` : file,
    content,
  ]);
  const ref = remote ? `refs/remotes/${remote}/${branch}` : `refs/heads/${branch}`;
  return { id, branch, folder, tip: commitOnto(repo, ref, base, Object.fromEntries(placed)) };
}

/** Sets a ref to a new commit that adds files to `parent`. */
export function commitOnto(repo, ref, parent, files) {
  const data = (content) => [`data ${new Blob([content]).size}\n`, content, "\n"];
  const parts = [
    `commit ${ref}\ncommitter Test <test@example.invalid> 1930000000 +0000\n`,
    ...data("Dream"),
    `from ${parent}\n`,
    ...Object.entries(files).flatMap(([file, content]) =>
      content === null ? [] : [`M 100644 inline ${file}\n`, ...data(content)]
    ),
  ];
  const stream = `${repo.base}/import`;
  Deno.writeFileSync(stream, new Uint8Array());
  for (const part of parts) {
    Deno.writeFileSync(stream, typeof part === "string" ? new TextEncoder().encode(part) : part, { append: true });
  }
  repo.git("-c", `alias.load=!git fast-import --quiet < '${stream}'`, "load");
  return repo.git("rev-parse", ref);
}

/** Every file under `.shadow/`, as Latin-1 text. */
export function shadowFiles(repo) {
  const shadow = new Shadow(repo.root);
  return Object.fromEntries(
    shadow.list("").map((path) => [path, new TextDecoder("latin1").decode(shadow.readBytes(path))]),
  );
}

/** Gives the repository a bare `origin` that has `main`, and returns a function that runs git there. */
export function addOrigin(repo) {
  const origin = `${repo.base}/origin.git`;
  repo.git("init", "-q", "--bare", "-b", "main", origin);
  repo.git("remote", "add", "origin", origin);
  repo.git("push", "-q", "-u", "origin", "main");
  return (...args) => repo.git("--git-dir", origin, ...args);
}
