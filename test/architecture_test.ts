import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { CHECKOUT } from "./support/repo.ts";

/** Each may import those before it. The files directly in `src/` come first. */
const LAYERS = [
  "",
  "format",
  "symbols",
  "git",
  "store",
  "plugin",
  "code",
  "notes",
  "search",
  "upkeep",
  "check",
  "agents",
  "dream",
  "report",
  "ops",
];
const FRONT_DOORS = ["lsp", "hook", "mcp", "cli"];

function sourcesIn(folder) {
  return readdirSync(join(CHECKOUT, folder), { recursive: true }).filter((file) =>
    file.endsWith(".ts") && !file.includes("node_modules/")
  ).map((file) => {
    const path = join(CHECKOUT, folder, file);
    const text = Deno.readTextFileSync(path);
    const specifiers = [...text.matchAll(/(?:\bfrom |^import |\bimport\(|\blazy<.*?>\(\s*)["`]([^"`\n]+)["`]/gm)].map((
      match,
    ) => match[1]);
    const local = specifiers.filter((name) => name.startsWith(".")).map((name) =>
      relative(join(CHECKOUT, "src"), join(dirname(path), name))
    );
    return { file, text, local, packages: specifiers.filter((name) => !name.startsWith(".")) };
  });
}

const layerOf = (file) => file.includes("/") ? file.split("/")[0] : "";

Deno.test("imports point up the layers, and only the command line starts another front door", () => {
  const sources = sourcesIn("src").filter(({ file }) => file !== "main.ts");
  assert.deepEqual(new Set(sources.map(({ file }) => layerOf(file))), new Set([...LAYERS, ...FRONT_DOORS]));
  const rank = (layer) => FRONT_DOORS.includes(layer) ? LAYERS.length + Number(layer === "cli") : LAYERS.indexOf(layer);
  const wrong = sources.flatMap(({ file, local }) =>
    local.filter((target) => layerOf(target) !== layerOf(file) && rank(layerOf(target)) >= rank(layerOf(file)))
      .map((target) => `${file} imports ${target}`)
  );
  assert.deepEqual(wrong, []);
});

Deno.test("no imports go round in a circle, those of types and lazy ones included", () => {
  const packages = readdirSync(join(CHECKOUT, "packages")).map((name) => `packages/${name}`);
  const imports = new Map(
    ["src", ...packages].flatMap((folder) =>
      sourcesIn(folder).map(({ file, local }) => [relative("src", join(folder, file)), local])
    ),
  );
  assert(imports.has("lsp/session.ts") && imports.keys().some((file) => file.startsWith("../packages/")));
  const seen = new Set();
  const circlesFrom = (file, trail) => {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(" -> ")];
    if (seen.has(file)) return [];
    seen.add(file);
    return (imports.get(file) ?? []).flatMap((target) => circlesFrom(target, [...trail, file]));
  };
  assert.deepEqual([...imports.keys()].flatMap((file) => circlesFrom(file, [])), []);
});

Deno.test("protocols stay in their front door, git runs only in git/, and format/ does no I/O", () => {
  const sources = sourcesIn("src");
  const layersWith = (test) => [...new Set(sources.filter(test).map(({ file }) => layerOf(file)))];
  assert.deepEqual(layersWith(({ packages }) => packages.some((name) => name.startsWith("vscode-language"))), ["lsp"]);
  assert.deepEqual(
    layersWith(({ text }) => /Command\("git"|\b(?:git|askGit|runGit|gitFields)\([\w.]+, \[/.test(text)),
    ["git"],
  );
  assert(!layersWith(({ text }) => /\bDeno\.|"node:fs/.test(text)).includes("format"));
});

Deno.test("no front door imports a function that writes to a shadow", () => {
  const sources = sourcesIn("src");
  const writers = sources.filter(({ file, text }) =>
    layerOf(file) !== "store" && (file.startsWith("notes/write/") || text.includes("transact("))
  ).flatMap(({ text }) => [...text.matchAll(/^export (?:async )?function (\w+)/gm)].map((match) => match[1]));
  assert(["record", "confirm", "update", "fix"].every((name) => writers.includes(name)));
  // `setup git` writes git's attributes, and no note.
  const doors = sources.filter(({ file }) => FRONT_DOORS.includes(layerOf(file)) && file !== "cli/setup/git.ts");
  const wrong = doors.flatMap(({ file, text }) => {
    const named = [...text.matchAll(/^import \{([^}]*)\} from "(?:\.\.\/)+(\w+)\//gm)]
      .filter(([, , layer]) => LAYERS.includes(layer)).flatMap(([, names]) => names.match(/\w+/g));
    const whole = text.match(
      /(?<=(?:import \* as \w+ from |import\()"[./]+)(?:notes\/write\/|upkeep\/|check\/fix)[^"]+/g,
    );
    const found = [...named.filter((name) => name === "transact" || writers.includes(name)), ...whole ?? []];
    return found.map((name) => `${file} imports ${name}`);
  });
  assert.deepEqual(wrong, []);
});

Deno.test("bundled plugins import only the public API", () => {
  const plugins = sourcesIn("plugins");
  assert(plugins.length > 0);
  assert.deepEqual(plugins.flatMap(({ local }) => local.filter((target) => !target.startsWith("../plugins/"))), []);
});

Deno.test("every property test is awaited, since one that is not would pass whatever it finds", () => {
  assert.deepEqual(sourcesIn("test").filter(({ text }) => /^\s*fc\.assert\(/m.test(text)).map(({ file }) => file), []);
});

Deno.test("bytes become text in one module", () => {
  const decoding = sourcesIn("src").filter(({ text }) => text.includes("TextDecoder"));
  assert.deepEqual(decoding.map(({ file }) => file), ["text.ts"]);
});
